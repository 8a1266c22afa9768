//! A film's subtitles and titles. Each is laid out when a frame shows it, and only the latest few keep their pixels.

use std::collections::BTreeMap;
use std::ops::Range;
use std::panic::UnwindSafe;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use super::{Font, Title};
use crate::draw::{Caption, CaptionImage, CaptionText, CaptionTrack, ShownCaption};

/// How many captions are kept besides those of the frame that was last asked for. Threads draw frames a little out of
/// order.
const SPARE_CAPTIONS: usize = 4;

pub struct Captions {
    font: Arc<Font>,
    /// Each with the seconds in which it shows.
    subtitles: Vec<(Range<f64>, Arc<CaptionText>)>,
    titles: Vec<Arc<Title>>,
    recent: Mutex<Recent>,
}

/// One look of a subtitle or a title, by its index.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    /// With how many of its characters have been typed, if not all have.
    Title(usize, Option<usize>),
    Subtitle(usize),
}

#[derive(Default)]
struct Recent {
    /// Each with the number of the request that last showed it.
    captions: BTreeMap<Key, (u64, Arc<Caption>)>,
    requests: u64,
}

impl Captions {
    pub fn new(
        font: Font,
        subtitles: impl IntoIterator<Item = (Range<f64>, CaptionText)>,
        titles: Vec<Title>,
    ) -> Self {
        let subtitles = subtitles.into_iter().map(|(span, text)| (span, text.into())).collect();
        Self {
            font: font.into(),
            subtitles,
            titles: titles.into_iter().map(Arc::new).collect(),
            recent: Mutex::default(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.subtitles.is_empty() && self.titles.is_empty()
    }

    /// Each with the seconds in which it shows, in the order in which they were given.
    pub fn subtitles(&self) -> &[(Range<f64>, Arc<CaptionText>)] {
        &self.subtitles
    }

    pub fn titles(&self) -> &[Arc<Title>] {
        &self.titles
    }

    /// The time at which each subtitle and title goes, in seconds.
    pub fn ends(&self) -> impl Iterator<Item = f64> {
        self.subtitles.iter().map(|(span, _)| span.end).chain(self.titles.iter().map(|title| title.span.end))
    }

    fn caption(&self, key: Key) -> Caption {
        let font = Arc::clone(&self.font);
        let (text, draw): (_, Box<dyn FnOnce() -> CaptionImage + Send + UnwindSafe>) = match key {
            Key::Title(index, typed) => {
                let title = Arc::clone(&self.titles[index]);
                (&self.titles[index].text, Box::new(move || title.draw(&font, typed)))
            }
            Key::Subtitle(index) => {
                let text = Arc::clone(&self.subtitles[index].1);
                (&self.subtitles[index].1, Box::new(move || font.sized(text.style.size).draw(&text, None)))
            }
        };
        Caption { row: text.row, column: text.column, point: text.style.point, image: LazyLock::new(draw) }
    }
}

impl CaptionTrack for Captions {
    fn at(&self, t: f64) -> Vec<ShownCaption> {
        let mut keys = Vec::new();
        for (index, title) in self.titles.iter().enumerate().filter(|(_, title)| title.span.contains(&t)) {
            let rolled = title.rolls.then(|| (t - title.span.start) / (title.span.end - title.span.start));
            keys.push((Key::Title(index, title.typed_by(t)), title.opacity(t), rolled));
        }
        let subtitles = (0..self.subtitles.len()).filter(|&index| self.subtitles[index].0.contains(&t));
        keys.extend(subtitles.map(|index| (Key::Subtitle(index), 1.0, None)));
        if keys.is_empty() {
            return Vec::new();
        }
        let mut recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        recent.requests += 1;
        let show = |&(key, opacity, rolled)| ShownCaption {
            caption: recent.get(key, || self.caption(key)),
            opacity,
            rolled,
        };
        let shown = keys.iter().map(show).collect();
        recent.keep_latest(keys.len() + SPARE_CAPTIONS);
        shown
    }
}

impl Recent {
    fn get(&mut self, key: Key, make: impl FnOnce() -> Caption) -> Arc<Caption> {
        let (last_shown, caption) = self.captions.entry(key).or_insert_with(|| (0, make().into()));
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
        Captions::new(Font::built_in(Size { width: 320, height: 240 }), (0..count).map(subtitle), Vec::new())
    }

    #[test]
    fn frames_share_a_caption_and_it_has_no_pixels_until_one_is_drawn() {
        let captions = numbered_captions(1500);
        let [first, second] = [700.0, 700.9].map(|t| captions.at(t).remove(0).caption);
        assert!(Arc::ptr_eq(&first, &second));
        assert!(LazyLock::get(&first.image).is_none());
        assert_eq!(captions.recent.lock().unwrap().captions.len(), 1);
    }

    #[test]
    fn a_whole_film_keeps_only_its_latest_captions_and_makes_the_others_again() {
        let captions = numbered_captions(100);
        let pixels = captions.at(0.0)[0].caption.image.pixels.clone();
        let shown: Vec<_> = (0..100).map(|t| Arc::downgrade(&captions.at(f64::from(t))[0].caption)).collect();
        let kept: Vec<_> = (0..100).filter(|&index| shown[index].strong_count() > 0).collect();
        assert_eq!(kept, [95, 96, 97, 98, 99]);
        assert_eq!(captions.at(0.0)[0].caption.image.pixels, pixels);
    }
}
