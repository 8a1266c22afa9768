//! A film's subtitles. Each is laid out when a frame shows it, and only the latest few keep their pixels.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use super::Font;
use crate::draw::{Caption, CaptionText, CaptionTrack};

/// How many captions are kept besides those of the frame that was last asked for. Threads draw frames a little out of
/// order.
const SPARE_CAPTIONS: usize = 4;

pub struct Captions {
    font: Arc<Font>,
    /// Each with the seconds in which it shows.
    subtitles: Vec<(Range<f64>, Arc<CaptionText>)>,
    recent: Mutex<Recent>,
}

#[derive(Default)]
struct Recent {
    /// By the subtitle's index, each with the number of the request that last showed it.
    captions: BTreeMap<usize, (u64, Arc<Caption>)>,
    requests: u64,
}

impl Captions {
    pub fn new(font: Font, subtitles: impl IntoIterator<Item = (Range<f64>, CaptionText)>) -> Self {
        let subtitles = subtitles.into_iter().map(|(span, text)| (span, text.into())).collect();
        Self { font: font.into(), subtitles, recent: Mutex::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.subtitles.is_empty()
    }

    /// Each with the seconds in which it shows, in the order in which they were given.
    pub fn subtitles(&self) -> &[(Range<f64>, Arc<CaptionText>)] {
        &self.subtitles
    }

    /// The time at which each subtitle goes, in seconds.
    pub fn ends(&self) -> impl Iterator<Item = f64> {
        self.subtitles.iter().map(|(span, _)| span.end)
    }

    fn caption(&self, index: usize) -> Caption {
        let font = Arc::clone(&self.font);
        let text = Arc::clone(&self.subtitles[index].1);
        Caption {
            row: text.row,
            column: text.column,
            image: LazyLock::new(Box::new(move || font.draw(&text))),
        }
    }
}

impl CaptionTrack for Captions {
    fn at(&self, t: f64) -> Vec<Arc<Caption>> {
        let indices: Vec<_> =
            (0..self.subtitles.len()).filter(|&index| self.subtitles[index].0.contains(&t)).collect();
        if indices.is_empty() {
            return Vec::new();
        }
        let mut recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        recent.requests += 1;
        let shown = indices.iter().map(|&index| recent.get(index, || self.caption(index))).collect();
        recent.keep_latest(indices.len() + SPARE_CAPTIONS);
        shown
    }
}

impl Recent {
    fn get(&mut self, index: usize, make: impl FnOnce() -> Caption) -> Arc<Caption> {
        let (last_shown, caption) = self.captions.entry(index).or_insert_with(|| (0, make().into()));
        *last_shown = self.requests;
        Arc::clone(caption)
    }

    /// `count` is above zero.
    fn keep_latest(&mut self, count: usize) {
        if self.captions.len() > count {
            let mut requests: Vec<_> = self.captions.values().map(|&(last_shown, _)| last_shown).collect();
            requests.sort_unstable();
            let too_old = requests[requests.len() - count - 1];
            self.captions.retain(|_, (last_shown, _)| *last_shown > too_old);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::picture::Size;
    use crate::draw::TextSpan;

    /// Each shows for a second.
    fn numbered_captions(count: u32) -> Captions {
        let subtitle = |number: u32| {
            let span = TextSpan { text: number.to_string(), colour: CaptionText::DEFAULT_COLOUR };
            (
                f64::from(number)..f64::from(number + 1),
                CaptionText { spans: vec![span], ..CaptionText::default() },
            )
        };
        Captions::new(Font::built_in(Size { width: 320, height: 240 }), (0..count).map(subtitle))
    }

    #[test]
    fn frames_share_a_caption_and_it_has_no_pixels_until_one_is_drawn() {
        let captions = numbered_captions(1500);
        let [first, second] = [700.0, 700.9].map(|t| captions.at(t).remove(0));
        assert!(Arc::ptr_eq(&first, &second));
        assert!(LazyLock::get(&first.image).is_none());
        assert_eq!(captions.recent.lock().unwrap().captions.len(), 1);
    }

    #[test]
    fn a_whole_film_keeps_only_its_latest_captions_and_makes_the_others_again() {
        let captions = numbered_captions(100);
        let pixels = captions.at(0.0)[0].image.pixels.clone();
        let shown: Vec<_> = (0..100).map(|t| Arc::downgrade(&captions.at(f64::from(t))[0])).collect();
        let kept: Vec<_> = (0..100).filter(|&index| shown[index].strong_count() > 0).collect();
        assert_eq!(kept, [95, 96, 97, 98, 99]);
        assert_eq!(captions.at(0.0)[0].image.pixels, pixels);
    }
}
