//! `quintain run`: scenarios in, tables and figures out.

mod jobs;
mod scheduler;
mod watch;

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use quintain_report::IndexEntry;
use quintain_runner::{self as runner, Finished, Plan, Result, Shard, Workers};
use quintain_study::Options;

use self::jobs::{Job, Jobs};
use super::delivery::{self, Delivery};
use super::failures::Failures;
use super::host::Host;
use super::overrides::{self, Overrides};
use crate::interrupt;
use crate::output::{self, Format};

/// Run scenarios, print the results, and write tables, figures and reports
#[derive(clap::Args)]
pub(super) struct Args {
    /// Scenario files, folders of them, or projects' zips
    #[arg(required = true, value_name = "SCENARIO|FOLDER")]
    paths: Vec<PathBuf>,
    /// Where to write; with several scenarios, each gets a folder in it [default: reports/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    delivery: Delivery,
    /// Solve the fights exactly instead of sampling them, if they are small enough
    #[arg(long)]
    exact: bool,
    /// Run only part I of N, for `quintain merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Have a Dask cluster play the fights, as in tcp://head-node:8786
    #[arg(long, value_name = "ADDRESS", conflicts_with = "shard", value_parser = NonEmptyStringValueParser::new())]
    scheduler: Option<String>,
    /// Run again whenever the scenario, a sheet or a rule file is saved
    #[arg(long, conflicts_with = "shard")]
    watch: bool,
    /// For maintainers: print the compiled form of the first cell, and run nothing
    #[arg(long, hide_short_help = true, conflicts_with_all = ["shard", "scheduler", "watch", "exact"])]
    dump_plan: bool,
}

pub(super) fn run(args: Args, host: &Host) -> Result<()> {
    let jobs = args.jobs()?;
    if args.dump_plan {
        return runner::with_threads(None, || jobs.list.iter().try_for_each(|job| dump_plan(job, &args)));
    }
    let workers = args.scheduler.as_deref().map(|address| scheduler::connect(address, host)).transpose()?;
    interrupt::listen();
    runner::with_threads(args.delivery.threads(), || {
        let mut session = Session { args: &args, host, workers: workers.as_deref(), index: BTreeMap::new() };
        if args.watch { watch::for_ever(&mut session) } else { session.run(&jobs, &|_| true, &|| true) }
    })
}

fn dump_plan(job: &Job, args: &Args) -> Result<()> {
    output::print(&args.overrides.load(&job.scenario)?.plan(0)?)
}

impl Args {
    fn options(&self) -> Options {
        Options { exact: self.exact, ..self.overrides.options() }
    }

    fn jobs(&self) -> Result<Jobs> {
        Jobs::find(&self.paths, self.out.as_deref(), self.shard)
    }
}

struct Session<'a> {
    args: &'a Args,
    host: &'a Host,
    workers: Option<&'a dyn Workers>,
    /// By the job's name. It outlives one pass, since `--watch` reruns only what changed.
    index: BTreeMap<String, IndexEntry>,
}

impl Session<'_> {
    /// Runs the jobs that are `due`, for as long as their results are `wanted`.
    fn run(
        &mut self,
        jobs: &Jobs,
        due: &dyn Fn(&Job) -> bool,
        wanted: &(dyn Fn() -> bool + Sync),
    ) -> Result<()> {
        let Delivery { format, no_report, .. } = self.args.delivery;
        let table = self.args.delivery.table.as_deref();
        let Some(root) = &jobs.root else {
            let finished = self.run_one(&jobs.list[0], wanted)?;
            output::summary::print(&finished, format, table)?;
            return delivery::verdict(&finished);
        };

        let indexed = !no_report && self.args.shard.is_none();
        let due: Vec<&Job> = jobs.list.iter().filter(|job| due(job)).collect();
        let mut failures = Failures::among(due.len(), "scenario");
        let mut done = Vec::new();
        for job in due {
            self.index.remove(&job.name);
            let Some(finished) = failures.note(self.run_one(job, wanted))? else { continue };
            if format == Format::Table {
                output::summary::print(&finished, format, table)?;
                output::print("\n")?;
            }
            failures.note(delivery::verdict(&finished))?;
            if indexed {
                self.index.insert(job.name.clone(), IndexEntry::new(&finished.results, &job.name));
            }
            done.push((job.name.as_str(), job.out.as_path()));
        }
        output::summary::print_together(&done, format, table)?;

        let entries: Vec<_> = jobs.list.iter().filter_map(|job| self.index.get(&job.name).cloned()).collect();
        if !entries.is_empty() {
            for file in quintain_report::index(&entries) {
                runner::write_index(root, &file.name, &file.bytes)?.iter().for_each(output::tell);
            }
            if format == Format::Table {
                output::print(&format!("Index: {}\n", root.join("index.html").display()))?;
            }
        }
        failures.verdict()
    }

    fn run_one(&self, job: &Job, wanted: &(dyn Fn() -> bool + Sync)) -> Result<Finished> {
        let options = self.args.options();
        let (scenario, changes) = (job.scenario.clone(), options.clone());
        let study = runner::unless_stopped(&|| !interrupt::requested(), move || {
            overrides::load(&scenario, &changes)
        })?;
        self.args.delivery.table.as_deref().map(|name| study.check_table(name)).transpose()?;
        let destination = self.args.delivery.destination(job.out.clone(), self.host);
        let plan =
            self.args.shard.map(Plan::Shard).or(self.workers.map(Plan::HandedOut)).unwrap_or(Plan::Whole);
        delivery::observed(&job.name, wanted, |observer| {
            runner::run(&study, &options, plan, &destination, observer)
        })
    }
}
