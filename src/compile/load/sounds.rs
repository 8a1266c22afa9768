//! Opens each sound once, however often it is named, and looks for damage in it.

use std::collections::HashMap;
use std::sync::Arc;

use super::cache::{FileCache, reported};
use crate::base::diagnostic::{Code, Finding, Report, quoted};
use crate::base::ids::FileId;
use crate::base::limits;
use crate::document::Sound;
use crate::files::{self, StreamedFile};
use crate::json::Located;
use crate::sound::{RATE, SoundFile, Utterance};

/// Unless sounds are to be decoded whole, a load decodes this many samples of them in all.
const CHECKED_SAMPLES: usize = 30 * RATE as usize;
const DATA_URL_NAME: &str = "the sound in a data URL";

#[derive(PartialEq, Eq, Hash)]
enum SoundKey {
    File(FileId),
    DataUrl(String),
}

pub struct Sounds {
    /// `None` stands for a failure that has been reported.
    opened: HashMap<SoundKey, Option<Arc<SoundFile>>>,
    /// How many more samples may be decoded. `None` for all of them.
    budget: Option<usize>,
}

impl Sounds {
    pub fn new(decodes_whole: bool) -> Self {
        Self { opened: HashMap::new(), budget: (!decodes_whole).then_some(CHECKED_SAMPLES) }
    }

    /// `None` if the report says why.
    pub fn open(
        &mut self,
        file: &Located<String>,
        cache: &mut FileCache,
        report: &mut Report,
    ) -> Option<Arc<SoundFile>> {
        let key = if files::is_data_url(&file.value) {
            SoundKey::DataUrl(file.value.clone())
        } else {
            let path = cache.find(file, report)?;
            SoundKey::File(cache.store.id(&path))
        };
        self.opened.entry(key).or_insert_with(|| read(file, &mut self.budget, cache, report)).clone()
    }
}

/// The voice of a sound whose `file` is `builtin:babble`. `None` if the report says why.
pub fn babble(sound: &Sound, report: &mut Report) -> Option<Arc<SoundFile>> {
    let utterance = Utterance::new(sound.text.as_ref()?);
    let utterance = match sound.length {
        Some(seconds) => utterance.lasting(seconds),
        None => utterance,
    };
    if utterance.seconds() > limits::SOUND_SECONDS as f64 {
        let message = format!("this babble is over the limit of {} seconds", limits::SOUND_SECONDS);
        report.add(Finding::error(Code::Limit, message).help("split it into several"), &sound.file.place);
        return None;
    }
    Some(Arc::new(SoundFile::babble(utterance, sound.pitch)))
}

fn read(
    file: &Located<String>,
    budget: &mut Option<usize>,
    cache: &mut FileCache,
    report: &mut Report,
) -> Option<Arc<SoundFile>> {
    let sound = if files::is_data_url(&file.value) {
        files::decode_data_url(&file.value)
            .map_err(|cause| format!("{DATA_URL_NAME} cannot be read: {cause}"))
            .and_then(|bytes| checked(DATA_URL_NAME.into(), StreamedFile::in_memory(bytes), budget))
    } else {
        let path = cache.find(file, report)?;
        let source = reported(cache.store.stream(&path), &file.place, report)?;
        let key = (cache.store.id(&path), cache.store.hash(&path)?);
        let name = format!("the sound {}", quoted(&file.value));
        cache.file_memos.sounds.get_or_make(key, report, |_| checked(name, source, budget))
    };
    let help = "a sound is a whole WAV, FLAC, Ogg Vorbis, Ogg Opus or MP3 file";
    let sound = sound.map_err(|message| Finding::error(Code::BadSound, message).help(help));
    let sound = reported(sound, &file.place, report)?;
    if let Some(message) = sound.skipped_damage() {
        let help = "copy the file again, or export it again from its source";
        report.add(Finding::note(Code::LeftOut, message).help(help), &file.place);
    }
    Some(sound)
}

fn checked(name: String, source: StreamedFile, budget: &mut Option<usize>) -> Result<Arc<SoundFile>, String> {
    let mut sound = SoundFile::new(name, source);
    let result = match budget {
        Some(budget) => sound.check_start(budget),
        None => sound.check_whole(),
    };
    result.map_err(|cause| cause.to_string())?;
    Ok(Arc::new(sound))
}
