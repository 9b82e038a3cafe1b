//! The progress bar, drawn on standard error and only if that is a terminal.

use std::io::{self, IsTerminal};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use quintain_results::format;

use crate::pace::Pace;

const STEPS: u64 = 1000;
/// The workers redraw the bar themselves, so that no thread has to wake for it.
const REDRAW: Duration = Duration::from_millis(100);

/// Clears itself away when dropped.
pub struct Bar {
    bar: Option<ProgressBar>,
    started: Instant,
    drawn: Mutex<Instant>,
}

impl Bar {
    pub fn new(name: &str) -> Self {
        let bar = io::stderr().is_terminal().then(|| {
            let style = ProgressStyle::with_template("{prefix:.bold} {wide_bar} {percent:>3}%  {msg}");
            ProgressBar::new(STEPS)
                .with_style(style.expect("the template is sound"))
                .with_prefix(quintain_text::one_line(name))
                .with_finish(ProgressFinish::AndClear)
        });
        Self { bar, started: Instant::now(), drawn: Mutex::new(Instant::now()) }
    }

    pub fn show(&self, pace: Pace) {
        let Some(bar) = &self.bar else { return };
        let Ok(mut drawn) = self.drawn.try_lock() else { return };
        if drawn.elapsed() >= REDRAW || pace.done >= 1.0 && bar.position() > 0 {
            *drawn = Instant::now();
            bar.set_position((pace.done * STEPS as f64) as u64);
            bar.set_message(outlook(pace, self.started.elapsed()));
        }
    }
}

fn outlook(pace: Pace, elapsed: Duration) -> String {
    let seconds = elapsed.as_secs_f64();
    let rate = match pace.fights as f64 / seconds {
        0.0 => String::new(),
        rate @ 1e6.. => format!("{:.1} million fights/s, ", rate / 1e6),
        rate => format!("{} fights/s, ", format::count(rate as u64)),
    };
    match Duration::try_from_secs_f64(seconds * (1.0 - pace.done) / (pace.done - pace.kept)) {
        _ if pace.done >= 1.0 => "writing".into(),
        Ok(left) => format!("{rate}{} left", HumanDuration(left)),
        Err(_) => "starting".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_kept_from_an_earlier_run_does_not_flatter_the_estimate() {
        let pace = Pace { done: 0.625, kept: 0.5, fights: 25_000_000 };
        assert_eq!(outlook(pace, Duration::from_secs(10)), "2.5 million fights/s, 30 seconds left");
    }
}
