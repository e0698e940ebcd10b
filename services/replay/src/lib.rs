//! Aftermath's replay: scores from frozen telemetry.
