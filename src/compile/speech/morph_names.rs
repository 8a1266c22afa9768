//! Recognises the morphs of speech and of blinking by the names that modelling tools give them.

use super::visemes::Viseme;
use crate::base::diagnostic::lower_case_words;
use crate::scene::Body;
use crate::sound::{Consonant, Vowel};

const A: Viseme = Viseme::Vowel(Vowel::A);
const E: Viseme = Viseme::Vowel(Vowel::E);
const I: Viseme = Viseme::Vowel(Vowel::I);
const O: Viseme = Viseme::Vowel(Vowel::O);
const U: Viseme = Viseme::Vowel(Vowel::U);
const M: Viseme = Viseme::Consonant(Consonant::Bilabial);
const F: Viseme = Viseme::Consonant(Consonant::Labiodental);
const S: Viseme = Viseme::Consonant(Consonant::Sibilant);
const T: Viseme = Viseme::Consonant(Consonant::Plosive);
const N: Viseme = Viseme::Consonant(Consonant::Sonorant);

/// Each row is a shape, the names of the morphs that make it, and their weight. See [`fits`] for how names are compared.
type Convention = &'static [(Viseme, &'static str, f64)];

/// The first for which the model has an `A` is used.
const CONVENTIONS: [Convention; 8] = [
    // VRM, and the built-in figure.
    &[(A, "aa", 1.0), (E, "ee", 1.0), (I, "ih", 1.0), (O, "oh", 1.0), (U, "ou", 1.0)],
    // Meta's visemes, and VRChat's names for them.
    &[
        (A, "viseme_aa v_aa", 1.0),
        (E, "viseme_e viseme_ee v_e v_ee", 1.0),
        (I, "viseme_i viseme_ih v_ih", 1.0),
        (O, "viseme_o viseme_oh v_oh", 1.0),
        (U, "viseme_u viseme_ou v_ou", 1.0),
        (M, "viseme_pp v_pp", 0.8),
        (F, "viseme_ff v_ff", 0.8),
        (S, "viseme_ss v_ss", 0.7),
        (T, "viseme_dd v_dd", 0.5),
        (N, "viseme_nn v_nn", 0.5),
    ],
    // VRoid outside a VRM, and names like its own.
    &[
        (A, "mth_a mouth_a", 1.0),
        (E, "mth_e mouth_e", 1.0),
        (I, "mth_i mouth_i", 1.0),
        (O, "mth_o mouth_o", 1.0),
        (U, "mth_u mouth_u", 1.0),
    ],
    // MikuMikuDance, and plain vowels.
    &[(A, "あ a", 1.0), (E, "え e", 1.0), (I, "い i", 1.0), (O, "お o", 1.0), (U, "う u", 1.0)],
    // Autodesk's Character Generator.
    &[
        (A, "ae_aa_h", 1.0),
        (E, "ax_e_h", 1.0),
        (I, "td_i_h", 1.0),
        (O, "ao_a_h", 1.0),
        (U, "uw_u_h", 1.0),
        (M, "mpb_up_h mpb_down_h mpb_h", 0.7),
        (F, "fv_h", 0.8),
        (S, "s_h", 0.7),
    ],
    // ARKit, whose whole `jawOpen` is a yawn.
    &[
        (A, "jaw_open", 0.6),
        (O, "jaw_open", 0.45),
        (O, "mouth_funnel", 0.6),
        (U, "jaw_open", 0.2),
        (U, "mouth_pucker", 0.8),
    ],
    &[(A, "mouth_open", 1.0)],
    &[(A, "open_mouth", 1.0)],
];

/// The first of these for which the model has any morph is used. Most have a morph for each eye.
const BLINKS: [&str; 6] = [
    "blink まばたき",
    "vrc_blink eye_blink",
    "blink_left blink_right blink_l blink_r",
    "eyes_closed",
    "eye_close",
    "leye_close_h reye_close_h",
];

/// One morph's part in speech.
pub struct MouthMorph {
    pub name: String,
    /// Its weight in each shape that has it.
    pub weights: Vec<(Viseme, f64)>,
}

impl MouthMorph {
    /// A morph that alone opens the mouth.
    pub fn opening(name: String) -> Self {
        Self { name, weights: [A, E, I, O, U, F, S, T, N].map(|viseme| (viseme, viseme.opening())).into() }
    }
}

/// Empty if the model has none.
pub fn mouth(body: &Body) -> Vec<MouthMorph> {
    let rows = |convention: Convention| {
        let row = |&(viseme, names, weight): &(Viseme, &str, f64)| {
            find(names, body).into_iter().map(move |morph| (viseme, morph, weight))
        };
        Vec::from_iter(convention.iter().flat_map(row))
    };
    let has = |rows: &[(Viseme, usize, f64)], viseme| rows.iter().any(|row| row.0 == viseme);
    let Some(mut rows) = CONVENTIONS.into_iter().map(rows).find(|rows| has(rows, A)) else {
        return Vec::new();
    };
    // A shape that the model lacks is a part of `A`.
    for viseme in [E, I, O, U, F, S, T, N] {
        if !has(&rows, viseme) {
            let wide = rows.iter().filter(|row| row.0 == A);
            let parts =
                Vec::from_iter(wide.map(|&(_, morph, weight)| (viseme, morph, weight * viseme.opening())));
            rows.extend(parts);
        }
    }
    rows.sort_by_key(|&(_, morph, _)| morph);
    let morph = |rows: &[(Viseme, usize, f64)]| MouthMorph {
        name: body.morphs[rows[0].1].0.clone(),
        weights: rows.iter().map(|&(viseme, _, weight)| (viseme, weight)).collect(),
    };
    rows.chunk_by(|a, b| a.1 == b.1).map(morph).collect()
}

/// The indices of the morphs that together close both eyes.
pub fn blink(body: &Body) -> Vec<usize> {
    BLINKS.into_iter().map(|names| find(names, body)).find(|found| !found.is_empty()).unwrap_or_default()
}

/// A face, its teeth and its lashes may each have a morph for one shape.
fn find(patterns: &str, body: &Body) -> Vec<usize> {
    let is_wanted = |&morph: &usize| patterns.split(' ').any(|pattern| fits(pattern, &body.morphs[morph].0));
    (0..body.morphs.len()).filter(is_wanted).collect()
}

/// A pattern of several words fits the end of a name. One of a single word must be all that follows the mesh's name.
fn fits(pattern: &str, name: &str) -> bool {
    if pattern.contains('_') {
        let mut words = words(name).into_iter().rev();
        pattern.rsplit('_').all(|wanted| words.next().is_some_and(|word| word == wanted))
    } else {
        name.rsplit(['/', '.']).next().is_some_and(|last| last.eq_ignore_ascii_case(pattern))
    }
}

/// In lower case, whether they are joined by signs or as camel case.
pub fn words(name: &str) -> Vec<String> {
    let spaced = lower_case_words(name);
    spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_fits_whatever_its_mesh_and_its_separators() {
        let fitting = [
            ("aa", "Face/AA"),
            ("v_aa", "blendShape3.vrc_v_aa"),
            ("v_aa", "vrc.v_aa"),
            ("jaw_open", "teeth/jawOpen"),
            ("blink_l", "eyeBlink_L"),
        ];
        assert!(fitting.into_iter().all(|(pattern, name)| fits(pattern, name)));
        assert!(!fits("aa", "viseme_aa") && !fits("s_h", "Kiss_h") && !fits("mouth_open", "open"));
    }
}
