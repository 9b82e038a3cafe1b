//! A study: loaded and checked once, then played and tabulated cell by cell.

mod fingerprint;
pub(crate) mod plots;
pub(crate) mod preview;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use quintain_engine::{Setup, Stop, Watch};
use quintain_lang::Diagnostic;
use quintain_results::{About, Axis, ColumnSpec, Kind, Prominence, Results, Table, Tables, format};
use quintain_world::{Disk, World};
use rayon::prelude::*;

use crate::analyses::kinds;
use crate::analyses::progress::Progress;
use crate::analyses::{Analysis, Verdict, unfinished};
use crate::checks::Checks;
use crate::input::archive;
use crate::input::files::{Bundle, Files};
use crate::input::text::quoted;
use crate::input::toml::toml_from_json;
use crate::lint;
use crate::scenario::Scenario;
use crate::study::fingerprint::fingerprint;
use crate::sweep::overrides::Options;

/// Cells are made when asked for, by index, and share nothing that one of them could change.
pub struct Study {
    scenario: Scenario,
    analysis: Box<dyn Analysis>,
    checks: Checks,
    about: About,
    /// With the axes' columns, and no rows.
    tables: Tables,
    table_names: Vec<String>,
    warnings: Vec<Diagnostic>,
    fingerprint: String,
}

/// The files that a scenario reads or tries to read, even if it has a mistake in it.
pub fn watched_paths(scenario: &Path, options: &Options) -> Vec<PathBuf> {
    let files = Arc::new(Files::beside(Arc::new(Disk), scenario));
    drop(Study::read(files.clone(), options));
    files.paths()
}

impl Study {
    /// Reads a scenario or a project's zip, and checks enough of its cells to meet every name and formula in it.
    pub fn open(world: Arc<dyn World>, scenario: &Path, options: &Options) -> Result<Self, Diagnostic> {
        let Some(zipped) = archive::first_scenario(&world, scenario)? else {
            return Self::read(Arc::new(Files::beside(world, scenario)), options);
        };
        let study = Self::read(Arc::new(zipped), options)?;
        // A report is drawn later, from the fonts' paths alone.
        if study.about.report.font.is_some() || study.about.plots.iter().any(|plot| plot.font.is_some()) {
            let fault = Diagnostic::error("a font cannot be used from inside a zip");
            return Err(fault.help("unpack the zip, and name the scenario in it"));
        }
        Ok(study)
    }

    /// Opens a scenario on the disk.
    pub fn load(scenario: &Path, options: &Options) -> Result<Self, Diagnostic> {
        Self::open(Arc::new(Disk), scenario, options)
    }

    /// Takes the scenario's text, and looks for the files it names in `folder`.
    pub fn from_text(name: &str, text: &str, folder: &Path, options: &Options) -> Result<Self, Diagnostic> {
        let bundle = Bundle { scenario: name.into(), files: [(name.into(), text.into())].into() };
        Self::read(Arc::new(Files::new(bundle, Arc::new(Disk), folder)), options)
    }

    pub fn from_json(
        name: &str,
        json: &serde_json::Value,
        folder: &Path,
        options: &Options,
    ) -> Result<Self, Diagnostic> {
        Self::from_text(name, &toml_from_json(json)?, folder, options)
    }

    /// Touches no disk.
    pub fn from_bundle(bundle: &Bundle, options: &Options) -> Result<Self, Diagnostic> {
        Self::read(Arc::new(Files::only(bundle.clone())), options)
    }

    fn read(files: Arc<Files>, options: &Options) -> Result<Self, Diagnostic> {
        let mut scenario = Scenario::read(files.clone(), options)?;
        // Cells that `--set` picks may leave something unused. That is no slip if the whole sweep is sound.
        let (analysis, warnings) = checked(&scenario).or_else(|fault| {
            let whole = scenario.unpicked.as_ref().and_then(|options| Scenario::read(files, options).ok());
            scenario.whole = Some(Box::new(whole.filter(|whole| checked(whole).is_ok()).ok_or(fault)?));
            checked(&scenario)
        })?;
        let mut tables = analysis.tables();
        for (name, table) in &mut tables {
            let carried = scenario.sweep.carried().filter(|_| name == "summary");
            table.prepend(carried.map(|carried| {
                ColumnSpec::note(&carried.name, carried.holds)
                    .labelled(carried.heading.replace('_', " "))
                    .shown(Prominence::Headline)
            }));
            table.prepend(scenario.sweep.axes.iter().map(|axis| ColumnSpec::axis(&axis.name, axis.holds)));
        }
        let mut about = about(&scenario, options)?;
        analysis.describe(&mut about);
        let mut every_table = kinds::conclusions(&scenario);
        every_table.extend(tables.clone());
        plots::read(&scenario, &every_table, &mut about)?;
        let checks = Checks::read(&scenario, &every_table, &about)?;
        let columns: Vec<&str> = tables.values().flat_map(Table::names).collect();
        let fingerprint = fingerprint(&scenario, options, &about, &columns);
        let table_names = every_table.into_keys().chain(checks.own_tables().map(String::from)).collect();
        Ok(Self { scenario, analysis, checks, about, tables, table_names, warnings, fingerprint })
    }

    pub fn about(&self) -> &About {
        &self.about
    }

    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    pub fn bundle(&self) -> Bundle {
        self.scenario.files.bundle()
    }

    /// The files that were read from the world.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.scenario.files.paths()
    }

    /// Changes with everything that changes results, except the number of fights.
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    pub fn cells(&self) -> u64 {
        self.scenario.sweep.cells()
    }

    /// Per cell.
    pub fn fights(&self) -> u64 {
        self.scenario.fights
    }

    pub fn is_exact(&self) -> bool {
        self.scenario.exact
    }

    /// Whether a cell's fights may be played in several ranges and joined.
    pub fn is_splittable(&self) -> bool {
        self.analysis.is_splittable()
    }

    /// A cell's value on each axis, as in `level = 5, weapon = 2d8`.
    pub fn describe(&self, cell: u64) -> String {
        self.scenario.cell(cell).describe()
    }

    pub fn seed(&self, cell: u64) -> u64 {
        self.scenario.cell(cell).seed().unwrap_or(self.scenario.seed)
    }

    /// What a cell plays, or the first of several.
    pub fn setup(&self, cell: u64) -> Result<Setup, Diagnostic> {
        let cell = self.scenario.cell(cell);
        let setups = self.analysis.setups(&cell).map_err(|fault| cell.locate(fault))?;
        setups.first().map(|built| built.setup.clone()).ok_or_else(|| {
            Diagnostic::error("this scenario has no fights in it")
                .at(&self.scenario.document.at)
                .help("`quintain roll --explain` reads an expression back in plain words")
        })
    }

    /// The compiled form of a cell's `setup`, as text.
    pub fn plan(&self, cell: u64) -> Result<String, Diagnostic> {
        Ok(quintain_engine::Compiled::new(&self.setup(cell)?)?.dump())
    }

    /// A formula, or a metric by its name, as read at the end of the fights of a cell's `setup`.
    pub fn reading(
        &self,
        cell: u64,
        setup: &Setup,
        text: &quintain_lang::Span,
    ) -> Result<quintain_engine::Reading, Diagnostic> {
        crate::setup::question::reading(&self.scenario.cell(cell), setup, text)
    }

    /// Compiles each cell and plays a few of its fights. Of a huge sweep it takes cells at even intervals.
    pub fn check(&self) -> Result<(), Diagnostic> {
        lint::check(&self.scenario, &*self.analysis)
    }

    pub fn is_done(&self, cell: u64, progress: &Progress) -> bool {
        self.analysis.is_done(&self.scenario.cell(cell), progress)
    }

    /// Plays a cell on to fight `until`, or does it whole if it is not a count of fights.
    ///
    /// A stop leaves `progress` valid. One with more fights than are wanted starts again.
    pub fn advance(&self, cell: u64, progress: &mut Progress, until: u64, watch: &Watch) -> Result<(), Stop> {
        let cell = self.scenario.cell(cell);
        if self.analysis.is_done(&cell, progress) {
            return Ok(());
        }
        self.analysis.advance(&cell, progress, until, watch).map_err(|stop| match stop {
            Stop::Fault(fault) => Stop::Fault(cell.locate(fault)),
            Stop::Interrupted => stop,
        })
    }

    /// Every table that cells add rows to, with its columns and no rows.
    pub fn tables(&self) -> Tables {
        self.tables.clone()
    }

    /// Refuses the name of a table that no run of this study has.
    pub fn check_table(&self, name: &str) -> Result<(), Diagnostic> {
        if self.table_names.iter().any(|known| known == name) {
            return Ok(());
        }
        let known = format::list(self.table_names.iter().map(|known| quoted(known)), "or");
        Err(Diagnostic::error(format!("this study has no table {}", quoted(name)))
            .help(format!("choose from {known}")))
    }

    /// Adds the rows of a cell that is done to those of [`Self::tables`] that are given.
    pub fn rows(&self, cell: u64, progress: &Progress, tables: &mut Tables) -> Result<(), Diagnostic> {
        let cell = self.scenario.cell(cell);
        let made;
        let rows = match progress {
            _ if !self.analysis.is_done(&cell, progress) => return Err(unfinished(&cell)),
            Progress::Finished { tables, .. } => tables,
            _ => {
                made = self.analysis.rows(&cell, progress)?;
                &made
            }
        };
        let mut values = cell.axis_values();
        let swept = values.len();
        values.extend(cell.carried_values());
        for (name, more) in rows {
            let values = if name == "summary" { &values[..] } else { &values[..swept] };
            let Some((axes, rest)) =
                tables.get_mut(name).and_then(|table| table.columns.split_at_mut_checked(values.len()))
            else {
                continue;
            };
            for ((_, column), value) in axes.iter_mut().zip(values) {
                (0..more.rows()).for_each(|_| column.push(value.clone()));
            }
            rest.iter_mut().zip(&more.columns).for_each(|((_, column), (_, more))| column.append(more));
        }
        Ok(())
    }

    /// The tables that [`Self::finish`] needs whole, however long they are.
    pub fn tables_to_conclude(&self) -> Vec<&str> {
        let rated = (self.about.kind == Kind::Tournament).then_some("summary");
        self.checks.tables().chain(rated).collect()
    }

    /// Looks over the tables of all cells, and may add others. Long tables may be left out of `results`.
    pub fn finish(&self, results: &mut Results) -> Result<Verdict, Diagnostic> {
        let mut verdict = Verdict::default();
        self.analysis.finish(&self.scenario, results, &mut verdict)?;
        kinds::add_variation(results);
        self.checks.judge(results, &mut verdict);
        Ok(verdict)
    }

    /// Runs the whole study in memory, on rayon's current pool.
    pub fn run(&self, watch: &Watch) -> Result<(Results, Verdict), Stop> {
        let play = |cell| {
            let mut progress = Progress::default();
            self.advance(cell, &mut progress, u64::MAX, watch).map(|()| progress)
        };
        let played: Vec<Progress> = (0..self.cells()).into_par_iter().map(play).collect::<Result<_, _>>()?;
        Ok(self.conclude(&played)?)
    }

    /// The results in memory, from every cell's progress in order.
    pub fn conclude(&self, played: &[Progress]) -> Result<(Results, Verdict), Diagnostic> {
        let mut results = Results { about: self.about.clone(), tables: self.tables() };
        for (cell, progress) in (0..).zip(played) {
            self.rows(cell, progress, &mut results.tables)?;
        }
        let verdict = self.finish(&mut results)?;
        Ok((results, verdict))
    }
}

/// The analysis that a scenario asks for, and the warnings about it.
fn checked(scenario: &Scenario) -> Result<(Box<dyn Analysis>, Vec<Diagnostic>), Diagnostic> {
    let analysis = kinds::analysis(scenario)?;
    lint::check_columns(scenario, &analysis.tables())?;
    lint::check_columns(scenario, &analysis.conclusions())?;
    let warnings = lint::lint(scenario, &*analysis)?;
    Ok((analysis, warnings))
}

fn about(scenario: &Scenario, options: &Options) -> Result<About, Diagnostic> {
    let file = scenario.files.scenario();
    let name = Path::new(&file).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let text = |key, usual: &str| {
        scenario.document.get(key).map_or(Ok(usual.into()), |node| node.text().map(String::from))
    };
    let modules = scenario.rulebooks.iter().flat_map(|(_, rulebook)| &rulebook.program.modules);
    let rules: std::collections::BTreeSet<_> = modules.map(|(name, source)| (name, &source.text)).collect();
    Ok(About {
        version: env!("CARGO_PKG_VERSION").into(),
        title: text("title", &name)?,
        question: text("question", "")?,
        seed: scenario.seed,
        axes: scenario.sweep.axes.iter().map(|axis| Axis { name: axis.name.clone() }).collect(),
        scenario: scenario.document.at.source.text.clone(),
        overrides: options.written(),
        rules: rules.into_iter().map(|(name, text)| (name.clone(), text.clone())).collect(),
        name,
        ..About::default()
    })
}
