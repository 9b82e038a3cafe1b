//! What scalar code leaves to Rust: the draws that tables do not settle, choices, sorting, rare arithmetic and notes.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Program;
use super::sort::sort;
use crate::backend::Cut;
use crate::dice::{Choices, Hands, Luck, Site};
use crate::ir::{
    Bits, ChoiceId, Chooser, FaultId, Kind, NoteId, Own, Plan, Request, SiteId, Situation, bits, real,
};
use crate::{Stop, Watch};

/// Past so many outcomes and hands, they are thrown away between fights, so that memory does not grow with a run.
const MAX_OUTCOMES: usize = 1 << 20;
const MAX_HANDS: usize = 200_000;

/// Instructions between two looks at whether to stop: some tens of milliseconds at most.
pub(super) const PATIENCE: u64 = 20_000_000;

const CLEARED_AT_ONCE: usize = 224;

/// What a request counts for, and one that may throw or solve thousands of dice.
const REQUEST: u64 = 200;
const HEAVY_REQUEST: u64 = 1_000_000;

/// How a function ends. It passes through generated code as a number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Status(pub u32);

impl Status {
    pub(crate) const DONE: Self = Self(0);
    /// The host knows why.
    const STOPPED: Self = Self(1);

    pub(crate) fn of(fault: FaultId) -> Self {
        Self(fault.index() as u32 + 2)
    }
}

/// Follows one fight, for a trace.
pub(crate) trait Observer {
    fn encounter(&mut self, encounter: u32);
    fn round(&mut self, round: u32);
    fn note(&mut self, note: NoteId, who: Bits, values: &[Bits], hands: &Hands);
    fn choice(&mut self, situation: &Situation, picked: u32);
    fn roll(
        &mut self,
        told: (NoteId, Bits),
        site: (&Site, &Choices),
        draw: (&[Bits], Luck, Bits),
        hands: &Hands,
    );
}

type Inputs = SmallVec<[Bits; 4]>;

/// A thread's working memory, kept from one batch to the next.
#[derive(Default)]
pub(super) struct Workspace {
    /// The program that it is set up for.
    program: u64,
    memory: Vec<Bits>,
    registers: Vec<Bits>,
    hands: Hands,
    choices: FxHashMap<(SiteId, Inputs), Choices>,
    outcomes: usize,
    /// The rows of the draw tables that have been filled.
    filled: FxHashSet<(u32, u32)>,
    sorting: Vec<Bits>,
    view: Vec<Bits>,
}

pub(crate) struct Host<'a> {
    pub(super) plan: &'a Plan,
    pub program: &'a Program,
    pub(super) space: Box<Workspace>,
    pub(super) observer: Option<&'a mut dyn Observer>,
    pub(super) chooser: Option<&'a Chooser<'a>>,
    /// The fight's number, and how many choices it has made.
    count: (u64, u32),
    watch: &'a Watch<'a>,
    effort: u64,
    stop: Option<Stop>,
}

impl<'a> Host<'a> {
    pub(super) fn new(
        plan: &'a Plan,
        program: &'a Program,
        space: Box<Workspace>,
        watch: &'a Watch<'a>,
    ) -> Self {
        Self {
            plan,
            program,
            space,
            observer: None,
            chooser: None,
            count: (0, 0),
            watch,
            effort: 0,
            stop: None,
        }
    }

    #[inline]
    pub(crate) fn memory(&mut self) -> &mut [Bits] {
        &mut self.space.memory
    }

    pub(super) fn registers(&mut self) -> &mut Vec<Bits> {
        &mut self.space.registers
    }

    pub(super) fn begin_fight(&mut self, fight: u64) {
        self.count = (fight, 0);
        let space = &mut *self.space;
        if space.program != self.program.id || space.outcomes > MAX_OUTCOMES || space.hands.len() > MAX_HANDS
        {
            let (memory, hands) = (self.program.blank_memory(), Hands::new(&self.plan.words));
            *space = Workspace { program: self.program.id, memory, hands, ..Workspace::default() };
        }
        // In one piece, a few kilobytes would be cleared by an instruction that is slow to start.
        space.memory[..self.program.state].chunks_mut(CLEARED_AT_ONCE).for_each(|slots| slots.fill(0));
    }

    /// Counts work done, and now and then looks whether to stop.
    #[inline]
    pub(super) fn spend(&mut self, effort: u64) -> Result<(), Stop> {
        self.effort = self.effort.saturating_add(effort);
        if self.effort < PATIENCE {
            return Ok(());
        }
        self.effort = 0;
        if (self.watch)(0) { Ok(()) } else { Err(Stop::Interrupted) }
    }

    /// Why a function did not run to its end. A fault that the plan does not list is a guard's.
    pub(super) fn cause(&mut self, status: Status) -> Cut {
        let fault = || Some(self.plan.faults.get(status.0 as usize - 2)?.diagnostic().into());
        self.stop.take().or_else(fault).map_or(Cut::Unfit, Cut::Stop)
    }

    /// Answers one of the program's requests, whose arguments are in memory.
    pub(crate) fn answer(&mut self, number: u32) -> Status {
        let ((request, count), first) = (self.program.requests[number as usize], self.program.arguments);
        let arguments = SmallVec::<[Bits; 8]>::from_slice(&self.space.memory[first..first + count]);
        match self.spend(REQUEST).and_then(|()| self.result_of(request, &arguments)) {
            Ok(result) => (self.space.memory[first] = result, Status::DONE).1,
            Err(stop) => (self.stop = Some(stop), Status::STOPPED).1,
        }
    }

    fn result_of(&mut self, request: Request, arguments: &[Bits]) -> Result<Bits, Stop> {
        match request {
            Request::Draw { site, table, told } => return self.draw(site, table, told, arguments),
            Request::Choose(choice) => return self.choose(choice, arguments),
            Request::Math(math) => return Ok(bits(math.real(real(arguments[0]), real(arguments[1])))),
            Request::Sort => self.sort(arguments[0]),
            Request::Note(note) => self
                .observer
                .iter_mut()
                .for_each(|it| it.note(note, arguments[0], &arguments[1..], &self.space.hands)),
            Request::Poll => self.spend(PATIENCE)?,
        }
        Ok(0)
    }

    fn draw(
        &mut self,
        number: SiteId,
        table: Option<u32>,
        told: Option<NoteId>,
        arguments: &[Bits],
    ) -> Result<Bits, Stop> {
        let (site, space) = (&self.program.code.sites[number], &mut *self.space);
        let (luck, who, inputs) =
            (Luck([arguments[0] as u32, arguments[1] as u32]), arguments[2], &arguments[3..]);
        let (key, mut is_heavy, mut unkept) = ((number, Inputs::from(inputs)), false, None);
        let choices = match space.choices.get(&key) {
            Some(known) => known,
            None if !site.has_tables => unkept.insert(site.choices(inputs, &mut space.hands)?),
            None => {
                let choices = site.choices(inputs, &mut space.hands)?;
                space.outcomes +=
                    4 + if let Choices::Table(outcomes, _) = &choices { outcomes.len() } else { 0 };
                is_heavy = true;
                space.choices.entry(key).or_insert(choices)
            }
        };
        if let Some((number, table)) =
            table.map(|number| (number, &self.program.draw_tables[number as usize]))
            && space.filled.insert((number, table.row(inputs)))
        {
            let (row, entries) = (table.row(inputs), &mut space.memory[self.program.entries..]);
            for (place, entry) in (table.first + (row << table.guide_bits)..).zip(table.entries(choices)) {
                entries[place as usize / 2] |= Bits::from(entry) << (place % 2 * 32);
            }
            for (&tags, &input) in table.tags.iter().zip(inputs) {
                space.memory[self.program.arrays[tags].at(row.into())] = input;
            }
        }
        let outcome = site.draw(choices, inputs, luck, &mut space.hands)?;
        if let Some((observer, note)) = self.observer.as_mut().zip(told) {
            observer.roll((note, who), (site, choices), (inputs, luck, outcome), &space.hands);
        }
        if is_heavy || matches!(choices, Choices::Dice) {
            self.spend(HEAVY_REQUEST)?;
        }
        Ok(outcome)
    }

    fn choose(&mut self, choice: ChoiceId, inputs: &[Bits]) -> Result<Bits, Stop> {
        if inputs[1].count_ones() == 1 {
            return Ok(inputs[1].trailing_zeros().into());
        }
        let (plan, program, Workspace { memory, view, hands, .. }) =
            (self.plan, self.program, &mut *self.space);
        let [round, encounter, wave] =
            [0, 1, 2].map(|row| memory[program.slot(program.extras.clock) + row] as u32);
        view.clear();
        view.extend_from_slice(inputs);
        plan.for_rows_in_view(choice, wave as usize, |array, row| {
            view.push(memory[program.arrays[array].at(row)])
        });
        let situation = Situation { plan, choice, view, hands, round, encounter, count: self.count };
        let picked =
            self.chooser.and_then(|chooser| chooser(&situation)).ok_or_else(|| plan.unforeseen(choice))?;
        self.observer.iter_mut().for_each(|observer| observer.choice(&situation, picked));
        self.count.1 = self.count.1.wrapping_add(1);
        Ok(picked.into())
    }

    fn sort(&mut self, count: Bits) {
        let (program, Workspace { memory, sorting, .. }) = (self.program, &mut *self.space);
        let is_real = program.code.arrays[Own::Score.array()].kind == Kind::Real;
        sort(
            memory,
            [Own::Order, Own::Score].map(|own| program.arrays[own.array()]),
            count as usize,
            is_real,
            sorting,
        );
    }
}
