"""Plain-English UI tests: flow files, and their replay with no model."""

from taploop.flows.flow import Flow
from taploop.flows.loading import load_flow, load_flows
from taploop.flows.models import LazyModels
from taploop.flows.outcome import Outcome
from taploop.flows.suite import Listener, Suite

__all__ = ["Flow", "LazyModels", "Listener", "Outcome", "Suite", "load_flow", "load_flows"]
