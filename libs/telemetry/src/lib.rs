//! Aftermath's events as OpenTelemetry spans.
