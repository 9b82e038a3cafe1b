//! A plan's back ends. Each is made when it is first needed, and is given up once it fails to play a batch.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use crate::Stop;
use crate::backend::{Backend, Batch, Cut, Results};
use crate::ir::Plan;
use crate::lanes::{Isa, Lanes};
use crate::native::Native;
use crate::scalar::Effort;
use crate::scalar::Interpreter;
use crate::tape::{Tapes, Use, convert};

/// A way of playing fights. All give the same results, and each can play more than those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    Lanes8,
    Lanes16,
    Native,
    /// Native code that is not specialised, and so takes numbers of any size.
    Plain,
    Interpreter,
}

impl Way {
    pub const ALL: [Self; 5] = [Self::Lanes8, Self::Lanes16, Self::Native, Self::Plain, Self::Interpreter];

    /// The one that `QUINTAIN_BACKEND` names.
    pub(crate) fn wanted() -> Option<Self> {
        static WANTED: OnceLock<Option<Way>> = OnceLock::new();
        *WANTED.get_or_init(|| {
            let name = std::env::var("QUINTAIN_BACKEND").ok()?;
            Self::ALL.into_iter().find(|way| format!("{way:?}").eq_ignore_ascii_case(&name))
        })
    }
}

#[derive(Default)]
struct OnDemand {
    backend: OnceLock<Option<Box<dyn Backend>>>,
    is_unfit: AtomicBool,
}

pub(crate) struct Ways {
    pub plan: Plan,
    pub isa: Isa,
    tapes: OnceLock<Option<Arc<Tapes>>>,
    made: [OnDemand; Way::ALL.len()],
}

impl Ways {
    pub(crate) fn new(plan: Plan) -> Self {
        Self { plan, isa: Isa::chosen(), tapes: OnceLock::new(), made: Default::default() }
    }

    pub(crate) fn tapes(&self) -> Option<&Arc<Tapes>> {
        self.tapes.get_or_init(|| convert(&self.plan, Use::Lanes).map(Arc::new)).as_ref()
    }

    pub(crate) fn is_made(&self, way: Way) -> bool {
        matches!(self.made[way as usize].backend.get(), Some(Some(_)))
    }

    pub(crate) fn is_fit(&self, way: Way) -> bool {
        !self.made[way as usize].is_unfit.load(Ordering::Relaxed)
    }

    /// This way, or else the first after it that has not been given up.
    pub(crate) fn first_from(&self, way: Way) -> Way {
        Way::ALL[way as usize..].iter().copied().find(|&way| self.is_fit(way)).unwrap_or(Way::Interpreter)
    }

    fn backend(&self, way: Way) -> Option<&dyn Backend> {
        let make = || -> Option<Box<dyn Backend>> {
            Some(match way {
                Way::Lanes8 => Box::new(Lanes::<i8>::new(&self.plan, self.tapes()?, self.isa)?),
                Way::Lanes16 => Box::new(Lanes::<i16>::new(&self.plan, self.tapes()?, self.isa)?),
                Way::Native => Box::new(Native::new(&self.plan, Effort::Full)?),
                Way::Plain => Box::new(Native::new(&self.plan, Effort::Quick)?),
                Way::Interpreter => Box::new(Interpreter::new(&self.plan)),
            })
        };
        self.made[way as usize].backend.get_or_init(make).as_deref()
    }

    /// Plays a batch in the way that `choose` gives. If that proves unfit, it asks again and starts afresh.
    pub(crate) fn play(
        &self,
        batch: &Batch,
        empty: &Results,
        choose: impl Fn() -> Result<Way, Stop>,
    ) -> Result<Results, Stop> {
        loop {
            let (way, mut results) = (choose()?, empty.clone());
            match self.backend(way).ok_or(Cut::Unfit).and_then(|backend| backend.play(batch, &mut results)) {
                Ok(()) => return Ok(results),
                Err(Cut::Stop(stop)) => return Err(stop),
                Err(Cut::Unfit) => self.made[way as usize].is_unfit.store(true, Ordering::Relaxed),
            }
        }
    }
}
