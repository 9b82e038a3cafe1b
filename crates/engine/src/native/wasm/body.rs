//! A function's code, with its locals allocated by linear scan.
//!
//! A browser's compiler copies every local at every branch, so a local for each value would take it quadratic time.

use wasm_encoder::{Function, InstructionSink, ValType};

use crate::ir::Ty;

/// A local before allocation. There may be any number.
#[derive(Clone, Copy)]
pub(super) struct Virtual(usize);

/// From the access `first` to the access `last`.
struct Life {
    ty: Ty,
    first: usize,
    last: usize,
}

/// A `local.get` or `local.set` that belongs before the byte `at`.
struct Access {
    at: usize,
    local: usize,
    is_set: bool,
}

#[derive(Default)]
pub(super) struct Body {
    bytes: Vec<u8>,
    lives: Vec<Life>,
    accesses: Vec<Access>,
}

impl Body {
    pub(super) fn out(&mut self) -> InstructionSink<'_> {
        InstructionSink::new(&mut self.bytes)
    }

    /// Takes the top of the stack into a new local, which must not be read on a path that misses this place.
    pub(super) fn define(&mut self, ty: Ty) -> Virtual {
        let local = self.starting_at(self.now(), ty);
        self.set(local);
        local
    }

    /// A local that is 0 when the function starts.
    pub(super) fn zeroed(&mut self, ty: Ty) -> Virtual {
        self.starting_at(0, ty)
    }

    fn starting_at(&mut self, first: usize, ty: Ty) -> Virtual {
        self.lives.push(Life { ty, first, last: first });
        Virtual(self.lives.len() - 1)
    }

    pub(super) fn get(&mut self, local: Virtual) {
        self.access(local, false);
    }

    pub(super) fn set(&mut self, local: Virtual) {
        self.access(local, true);
    }

    fn access(&mut self, Virtual(local): Virtual, is_set: bool) {
        self.lives[local].last = self.now();
        self.accesses.push(Access { at: self.bytes.len(), local, is_set });
    }

    /// The number of the next access. They count from 1.
    pub(super) fn now(&self) -> usize {
        self.accesses.len() + 1
    }

    /// What a loop that began at `start` uses from before it must last through every pass.
    pub(super) fn close_loop(&mut self, start: usize) {
        let end = self.now();
        for access in &self.accesses[start - 1..] {
            let life = &mut self.lives[access.local];
            if life.first < start {
                life.last = end;
            }
        }
    }

    /// A local that is read only once, straight after it is set, stays on the stack.
    fn is_passing(&self, life: &Life) -> bool {
        let pair = life.first.checked_sub(1).and_then(|first| self.accesses.get(first..life.last));
        matches!(pair, Some([set, get]) if set.local == get.local && !get.is_set && set.at == get.at)
    }

    /// The function has one parameter, and `fixed` locals that the code names itself.
    pub(super) fn finish(self, fixed: &[ValType]) -> Function {
        let mut starts = Vec::from_iter((0..self.lives.len()).filter(|&n| !self.is_passing(&self.lives[n])));
        let mut ends = starts.clone();
        starts.sort_by_key(|&local| self.lives[local].first);
        ends.sort_by_key(|&local| self.lives[local].last);
        let (mut types, mut ends) = (fixed.to_vec(), ends.into_iter().peekable());
        let (mut places, mut free) = (vec![None; self.lives.len()], <[Vec<u32>; 3]>::default());
        for local in starts {
            let Life { ty, first, .. } = self.lives[local];
            while let Some(ended) = ends.next_if(|&other| self.lives[other].last < first) {
                free[self.lives[ended].ty as usize].extend(places[ended]);
            }
            places[local] = free[ty as usize].pop().or_else(|| {
                types.push(type_of(ty));
                Some(types.len() as u32)
            });
        }
        let (mut function, mut done) = (Function::new_with_locals_types(types), 0);
        for &Access { at, local, is_set } in &self.accesses {
            let mut out = function.raw(self.bytes[done..at].iter().copied()).instructions();
            match places[local] {
                Some(place) if is_set => out.local_set(place),
                Some(place) => out.local_get(place),
                None => &mut out,
            };
            done = at;
        }
        function.raw(self.bytes[done..].iter().copied());
        function
    }
}

fn type_of(ty: Ty) -> ValType {
    match ty {
        Ty::Truth => ValType::I32,
        Ty::Whole => ValType::I64,
        Ty::Real => ValType::F64,
    }
}
