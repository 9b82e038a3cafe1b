//! What is noted as a fight goes, and read off when it is over.

use quintain_engine::{Gauge, Reading, Side};

use super::field::{CLOSE, Field, Flow};

#[derive(Default)]
pub(super) struct History {
    pub(super) rounds: u32,
    pub(super) first: Option<Side>,
    pub(super) encounters_won: u32,
    pub(super) first_round_fall: bool,
    pub(super) ending: Option<usize>,
    /// Each side that took the lead, in order.
    leaders: Vec<Side>,
}

impl History {
    pub(super) fn note_lead(&mut self, field: &mut Field) -> Flow<()> {
        if field.setup.gauges.iter().any(|gauge| matches!(gauge, Gauge::Comeback | Gauge::LeadChanges)) {
            let margin = field.side_vitality(Side::A)? - field.side_vitality(Side::B)?;
            let leader = if margin > 0.0 { Side::A } else { Side::B };
            if margin.abs() > CLOSE && self.leaders.last() != Some(&leader) {
                self.leaders.push(leader);
            }
        }
        Ok(())
    }

    /// When an encounter ends, or with `None` when the fight does.
    pub(super) fn gauge(
        &self,
        gauge: &Gauge,
        field: &mut Field,
        winner: Option<Side>,
        after: Option<u32>,
    ) -> Flow<Option<f64>> {
        Ok(Some(match *gauge {
            Gauge::After(encounter, ref gauge) if after == Some(encounter) => {
                return self.gauge(gauge, field, winner, None);
            }
            Gauge::After(..) => return Ok(None),
            _ if after.is_some() => return Ok(None),
            Gauge::Rounds => field.round.into(),
            Gauge::Left(side) if winner == Some(side) => field.side_vitality(side)?,
            Gauge::Comeback if winner.is_some() => self.leaders.iter().any(|&led| Some(led) != winner).into(),
            Gauge::Left(_) | Gauge::Comeback => return Ok(None),
            Gauge::EncountersWon => self.encounters_won.into(),
            Gauge::FirstRoundFall => self.first_round_fall.into(),
            Gauge::LeadChanges => {
                let snatched = self.leaders.last().zip(winner).is_some_and(|(&led, won)| led != won);
                (self.leaders.len().saturating_sub(1) + usize::from(snatched)) as f64
            }
            Gauge::Ending(ending) => (self.ending == Some(ending)).into(),
            Gauge::Standing { squad } => {
                field.those_standing(field.listed(|one| one.squad == squad))?.len() as f64
            }
            Gauge::Measure { squad, measure } => {
                let members = field.listed(|one| one.squad == squad);
                members.into_iter().map(|who| field.fighter(who).measures[measure]).sum()
            }
            Gauge::Reading(ref reading) => field.read(reading)?,
        }))
    }
}

impl Field<'_> {
    pub(super) fn read(&mut self, reading: &Reading) -> Flow<f64> {
        self.number(&reading.formula, self.listed(|one| one.squad == reading.squad)[0])
    }

    fn side_vitality(&mut self, side: Side) -> Flow<f64> {
        let fighters = self.present_on(side);
        let total = fighters.iter().map(|&who| self.vitality(who)).sum::<Flow<f64>>()?;
        Ok(total / fighters.len() as f64)
    }
}
