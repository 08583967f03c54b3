"""Early stopping when the training error plateaus."""

import pytest

import xorcore

NOISY = {"data": "circle", "points": 90, "noise": 1, "optimizer": "adam", "batch_size": 16, "shuffle": True}


@pytest.mark.parametrize("patience", [1, 3, 10])
def test_patience_stops_at_the_expected_epoch_without_changing_the_error(patience):
    errors = xorcore.train(**NOISY, max_epochs=300).history.errors
    best_epoch, epoch = 1, 1
    while epoch - best_epoch < patience:
        epoch += 1
        best_epoch = epoch if errors[epoch] < 0.99 * errors[best_epoch] else best_epoch
    run = xorcore.train(**NOISY, patience=patience)
    assert (run.outcome, run.solved, run.epochs, run.error) == ("levelled_off", False, epoch, errors[epoch])


def test_a_scheduled_change_resets_the_patience_counter():
    zero_rate_settings = {**NOISY, "learning_rate": 0, "patience": 5}
    assert xorcore.train(**zero_rate_settings).epochs == 6
    assert xorcore.train(**zero_rate_settings, changes=[{"epoch": 5, "learning_rate": 1e-9}]).epochs == 10
