//! Latencies, in an HDR histogram.

use std::time::Duration;

use hdrhistogram::Histogram;
use serde::Serialize;

/// Microseconds, to three significant digits.
#[derive(Debug, Clone)]
pub struct Latencies(Histogram<u64>);

/// Milliseconds.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Percentiles {
    pub p50: f64,
    pub p90: f64,
    pub p99: f64,
    pub p999: f64,
    pub max: f64,
}

const LONGEST: Duration = Duration::from_hours(48);

fn micros(span: Duration) -> u64 {
    span.as_micros().try_into().unwrap_or(u64::MAX)
}

impl Default for Latencies {
    fn default() -> Self {
        Self(Histogram::new_with_max(micros(LONGEST), 3).expect("these bounds are valid"))
    }
}

impl Latencies {
    pub fn record(&mut self, latency: Duration) {
        self.0.saturating_record(micros(latency));
    }

    pub fn count(&self) -> u64 {
        self.0.len()
    }

    /// The milliseconds within which this share of them lie, if there are any.
    pub fn at(&self, quantile: f64) -> Option<f64> {
        let micros = (!self.0.is_empty()).then(|| self.0.value_at_quantile(quantile))?;
        Some(Duration::from_micros(micros).div_duration_f64(Duration::from_millis(1)))
    }

    pub fn percentiles(&self) -> Option<Percentiles> {
        let [p50, p90, p99, p999, max] = [0.5, 0.9, 0.99, 0.999, 1.0].map(|share| self.at(share));
        Some(Percentiles { p50: p50?, p90: p90?, p99: p99?, p999: p999?, max: max? })
    }
}
