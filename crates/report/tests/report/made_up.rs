//! Studies whose numbers come from formulas, so that tests know what a report should say.

use quintain_results::{About, Axis, ColumnSpec, Estimate, Kind, Prominence, Results, Table, Type, Value};

pub(crate) type Sweep<'a> = [(&'a str, Vec<Value>)];

pub(crate) fn numbers(values: impl IntoIterator<Item = i64>) -> Vec<Value> {
    values.into_iter().map(Value::Int).collect()
}

pub(crate) fn words<S: AsRef<str>>(values: impl IntoIterator<Item = S>) -> Vec<Value> {
    values.into_iter().map(|word| word.as_ref().into()).collect()
}

/// Each cell's place on every axis, the last axis changing fastest.
fn cells(sweep: &Sweep) -> Vec<Vec<usize>> {
    sweep.iter().fold(vec![vec![]], |cells, (_, values)| {
        cells
            .iter()
            .flat_map(|cell| (0..values.len()).map(move |place| [&cell[..], &[place]].concat()))
            .collect()
    })
}

/// `rows` gives a cell's rows, each as named values.
fn table(sweep: &Sweep, rows: impl Fn(&[usize]) -> Vec<Vec<(String, Value)>>) -> Table {
    let holds = |value: &Value| match value {
        Value::Int(_) => Type::Int,
        Value::Text(_) => Type::Text,
        _ => Type::Real,
    };
    let mut table = Table::default();
    for cell in cells(sweep) {
        for row in rows(&cell) {
            let key =
                sweep.iter().zip(&cell).map(|((name, values), &at)| (name.to_string(), values[at].clone()));
            let row: Vec<_> = key.chain(row).collect();
            if table.columns.is_empty() {
                table = Table::new(row.iter().filter_map(|(name, value)| {
                    let is_axis = sweep.iter().any(|(axis, _)| axis == name);
                    let has_bounds = row.iter().any(|(other, _)| *other == format!("{name}_low"));
                    let spec = if is_axis {
                        ColumnSpec::axis(name, holds(value))
                    } else {
                        spec(name, holds(value))?
                    };
                    Some(ColumnSpec { interval: spec.interval.filter(|_| has_bounds), ..spec })
                }));
            }
            table.push_row(row.into_iter().map(|(_, value)| value));
        }
    }
    table
}

/// `None` for the end of an interval, which comes with its figure.
fn spec(name: &str, holds: Type) -> Option<ColumnSpec> {
    let (mean, share) = (ColumnSpec::mean(name).shown(Prominence::Headline), ColumnSpec::share(name));
    Some(match name {
        _ if name.ends_with("_low") || name.ends_with("_high") => return None,
        "win_a" => share.labelled("{a wins}").shown(Prominence::Headline),
        "win_b" => share.labelled("{b wins}").shown(Prominence::Headline),
        "p" | "at_least" | "at_most" => share,
        "rounds_mean" => mean.labelled("mean rounds").phrased("the mean number of rounds"),
        "mean" => mean.phrased("the mean result"),
        "sd" => mean.labelled("standard deviation").phrased("the standard deviation"),
        "power_mean" => mean.about("power").labelled("{of}"),
        "step" | "quantity" => ColumnSpec::key(name, holds),
        "value" | "label" => ColumnSpec::key(name, holds).labelled("result"),
        "fights" | "runs" => ColumnSpec::trials(name),
        _ => ColumnSpec::note(name, holds).shown(Prominence::Stored),
    })
}

fn entry(name: &str, value: impl Into<Value>) -> Vec<(String, Value)> {
    vec![(name.into(), value.into())]
}

fn sampled(name: &str, value: f64, margin: f64) -> Vec<(String, Value)> {
    let entries = Estimate::entries(Estimate { value, low: value - margin, high: value + margin });
    ["", "_low", "_high"].into_iter().map(|end| format!("{name}{end}")).zip(entries).collect()
}

/// `chances[i]` is the chance of `first + i`.
fn distribution(quantity: &str, first: usize, chances: &[f64]) -> Vec<Vec<(String, Value)>> {
    let row = |at: usize| {
        let (at_least, at_most): (f64, f64) = (chances[at..].iter().sum(), chances[..=at].iter().sum());
        let value =
            [entry("quantity", quantity), entry("value", (first + at) as f64), entry("label", Value::Null)];
        [value, [entry("p", chances[at]), entry("at_least", at_least), entry("at_most", at_most)]]
            .concat()
            .concat()
    };
    (0..chances.len()).map(row).collect()
}

fn study(kind: Kind, sweep: &Sweep, tables: Vec<(&str, Table)>) -> Results {
    let mut about = About { kind, seed: 7, version: "0.1.0".into(), ..About::default() };
    (about.title, about.question) = ("A made-up study".into(), "What do these rules do?".into());
    about.sides = ["knight".into(), "rogue".into()];
    about.axes = sweep.iter().map(|(name, _)| Axis { name: name.to_string() }).collect();
    // Low, since most tests look at layout and not at pixels.
    about.report.dpi = Some(std::env::var_os("QUINTAIN_FIGURES").map_or(50, |_| 200));
    Results { about, tables: tables.into_iter().map(|(name, table)| (name.into(), table)).collect() }
}

/// Side a wins `wins(cell)`, give or take `margin`. A sweep of over 500 cells has only its summary.
pub(crate) fn fight(sweep: &Sweep, margin: f64, wins: impl Fn(&[usize]) -> f64) -> Results {
    let ends = |cell: &[usize]| 0.15 + 0.4 * wins(cell);
    let summary = table(sweep, |cell| {
        let shares = [sampled("win_a", wins(cell), margin), sampled("win_b", 1.0 - wins(cell), margin)];
        let rest = [
            entry("fights", 10_000_i64),
            sampled("rounds_mean", 1.0 / ends(cell), margin),
            entry("method", "sampled"),
        ];
        vec![[shares.concat(), rest.concat()].concat()]
    });
    let mut tables = vec![("summary", summary)];
    if cells(sweep).len() <= 500 {
        let chances =
            |cell: &[usize]| Vec::from_iter((0..60).map(|round| ends(cell) * (1.0 - ends(cell)).powi(round)));
        tables.push(("distribution", table(sweep, |cell| distribution("rounds", 1, &chances(cell)))));
    }
    study(Kind::Fight, sweep, tables)
}

/// The sum of `dice(cell)` six-sided dice.
pub(crate) fn roll(sweep: &Sweep, dice: impl Fn(&[usize]) -> usize) -> Results {
    let summary = table(sweep, |cell| {
        let count = dice(cell) as f64;
        vec![
            [entry("mean", 3.5 * count), entry("sd", (count * 35.0 / 12.0).sqrt()), entry("method", "exact")]
                .concat(),
        ]
    });
    let add_die = |sums: Vec<f64>, _| {
        (0..sums.len() + 5)
            .map(|at| sums[at.saturating_sub(5)..sums.len().min(at + 1)].iter().sum::<f64>() / 6.0)
            .collect()
    };
    let outcomes =
        table(sweep, |cell| distribution("value", dice(cell), &(0..dice(cell)).fold(vec![1.0], add_die)));
    study(Kind::Roll, sweep, vec![("summary", summary), ("distribution", outcomes)])
}

/// One record, `power`, whose percentiles lie within a fifth of its mean.
pub(crate) fn timeline(sweep: &Sweep, steps: i64, power: impl Fn(&[usize], f64) -> f64) -> Results {
    let row = |cell: &[usize], step: i64| {
        let mean = power(cell, step as f64);
        let figures =
            [("mean", 1.0), ("sd", 0.1), ("p5", 0.8), ("p25", 0.9), ("p50", 1.0), ("p75", 1.1), ("p95", 1.2)];
        let figures = figures.map(|(name, times)| entry(&format!("power_{name}"), mean * times)).concat();
        [entry("step", step), figures, entry("runs", 1000_i64), entry("method", "sampled")].concat()
    };
    let summary = table(sweep, |cell| (0..=steps).map(|step| row(cell, step)).collect());
    let mut results = study(Kind::Timeline, sweep, vec![("summary", summary)]);
    results.about.records = vec!["power".into()];
    results
}

/// Gives a fight the metric `lost`, which takes each of `values` equally often.
pub(crate) fn with_metric(mut results: Results, values: &[f64]) -> Results {
    let mut rows = distribution("lost", 0, &vec![1.0 / values.len() as f64; values.len()]);
    rows.iter_mut().zip(values).for_each(|(row, &value)| row[1].1 = value.into());
    results.tables.insert("metrics".into(), table(&[], |_| rows.clone()));
    results.about.metrics = vec!["lost".into()];
    results
}

/// Gives a study its `[[plot]]`s, written as JSON.
pub(crate) fn with_plots(mut results: Results, plots: serde_json::Value) -> Results {
    results.about.plots = serde_json::from_value(plots).unwrap();
    results
}
