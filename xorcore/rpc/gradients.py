"""The operation that returns the layer statistics for the Gradients panel."""

from ..viewmodels.gradients import LayerReport, describe_layers
from .registry import operation
from .session import Session


@operation
def get_layer_report(session: Session) -> LayerReport:
    return describe_layers(session.snapshot)
