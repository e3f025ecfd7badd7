//! Taking measurements and printing them.

use std::time::Instant;

use brukit_tests::{Outcome, Sandbox};
use serde_json::Value;

/// How ours should compare with its baseline.
#[derive(Clone, Copy)]
pub(crate) enum Target {
    /// The baseline is at least this many times ours.
    Better(f64),
    /// Ours is at most this many times the baseline.
    Within(f64),
}

/// The milliseconds that `work` takes.
pub(crate) fn time<T>(work: impl FnOnce() -> T) -> f64 {
    let started = Instant::now();
    let result = work();
    let elapsed = started.elapsed();
    drop(result);
    elapsed.as_secs_f64() * 1000.0
}

pub(crate) fn median(rounds: usize, measure: impl FnMut(usize) -> f64) -> f64 {
    let mut values: Vec<f64> = (0..rounds).map(measure).collect();
    values.sort_by(f64::total_cmp);
    values[rounds / 2]
}

/// The median of a work of `baselines.js`.
pub(crate) fn in_node(sandbox: &Sandbox, input: Value) -> f64 {
    let times: Vec<f64> = serde_json::from_value(sandbox.node("baselines.js", &input)).unwrap();
    median(times.len(), |round| times[round])
}

/// The Node tools flush nothing, and a later flush of ours would wait for their files too.
pub(crate) fn flush_disk(sandbox: &Sandbox) {
    Outcome::of(&mut sandbox.program("sync")).success();
}

pub(crate) fn heading() {
    println!("| Work | Ours | Baseline | Ratio | Target | Met |\n| --- | --: | --: | --- | --- | --- |");
}

pub(crate) fn row(work: &str, unit: &str, ours: f64, baseline: f64, target: Target) {
    let (ratio, wanted, is_met) = match target {
        Target::Better(least) => {
            (format!("{:.1}x better", baseline / ours), format!("{least}x"), baseline / ours >= least)
        }
        Target::Within(most) => (
            format!("{:.1}x the baseline", ours / baseline),
            format!("within {most}x"),
            ours / baseline <= most,
        ),
    };
    let figure = |value: f64| {
        format!("{value:.*} {unit}", [1.0, 100.0].iter().filter(|bound| value < **bound).count())
    };
    let met = if is_met { "yes" } else { "**no**" };
    println!("| {work} | {} | {} | {ratio} | {wanted} | {met} |", figure(ours), figure(baseline));
}
