//! A Monte Carlo balance toolkit for tabletop game designers.
