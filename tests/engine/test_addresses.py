"""The text forms and the range of a weight's address."""

from itertools import product

import pytest

from xorcore.engine.addresses import UnitAddress, WeightAddress, parse_element_id
from xorcore.engine.network import Network
from xorcore.errors import InputError


def test_element_ids_count_from_0_and_settings_count_from_1():
    address = WeightAddress(layer=1, unit=0, source=2)
    assert (address.format(), address.format_setting()) == ("1.0.2", "1.1.3")
    assert address.to_setting() == [1, 1, 3]
    assert WeightAddress.parse("1.0.2") == WeightAddress.parse_setting("1.1.3") == address
    assert WeightAddress.from_setting([1, 1, 3]) == address
    assert isinstance(parse_element_id("1.0"), UnitAddress)


@pytest.mark.parametrize("text", ["", "1", "1.0", "1.0.2.3", "1.-1.0", "1.a.0", "1..0", "1.0.٢"])
def test_parse_rejects_text_that_is_not_a_weight_address(text):
    with pytest.raises(ValueError, match=r"layer\.unit\.source"):
        WeightAddress.parse(text)


def test_find_index_matches_the_weight_layout():
    sizes = (3, 2, 4)
    for layer, block in enumerate(Network(sizes, ()).get_weight_indices(), 1):
        for source, unit in product(*map(range, block.shape)):
            assert WeightAddress(layer, unit, source).find_index(sizes) == block[source, unit]
    assert WeightAddress(1, 0, 3).find_index(sizes, has_bias=False) is None


@pytest.mark.parametrize("indices", [(0, 0, 0), (3, 0, 0), (1, 2, 0), (1, 0, 3), (1, -1, 0), (1, 0, -1)])
def test_validate_names_the_address_and_the_sizes(indices):
    layer, unit, source = indices
    with pytest.raises(InputError) as raised:
        WeightAddress(*indices).validate((2, 2, 1))
    assert str(raised.value) == (
        f"Weight (layer={layer}, unit={unit}, source={source}) is out of range for sizes (2, 2, 1)."
    )
