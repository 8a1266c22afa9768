//! Splits a sound file into packets, and says where each lies in the sound. Nothing is decoded.

mod container;
mod flac;
mod mp3;
mod ogg;
mod tags;
mod wav;

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;
use symphonia::core::packet::Packet;

use self::container::Container;
use self::flac::FlacFiles;
use self::mp3::Mp3Frames;
pub use self::ogg::first_damaged_page;
use self::wav::WavFiles;

/// The bytes of a sound file.
pub trait Source: Read + Seek + Send + Sync + UnwindSafe + RefUnwindSafe {
    /// The same bytes, with a separate position.
    fn duplicate(&self) -> Box<dyn Source>;
}

impl<T: Read + Seek + Clone + Send + Sync + UnwindSafe + RefUnwindSafe + 'static> Source for T {
    fn duplicate(&self) -> Box<dyn Source> {
        Box::new(self.clone())
    }
}

/// What a decoder is made from. Packets that go to one decoder share one.
pub type Format = Arc<AudioCodecParameters>;

trait Demuxer: Send {
    /// The packet's `dur` counts the samples that are left once it is trimmed.
    fn next_packet(&mut self) -> io::Result<Option<Packet>>;

    /// That of the latest packet. It changes where two files were joined.
    fn format(&self) -> &Format;

    /// The least number of samples that the file's header promises.
    fn stated_length(&self) -> Option<u64> {
        None
    }

    /// Whether damaged frames were passed over just before the latest packet.
    fn follows_damage(&self) -> bool {
        false
    }
}

pub struct PlacedPacket {
    pub packet: Packet,
    pub format: Format,
    /// A sound has a new section each time that its rate changes. They are numbered from 0.
    pub section: usize,
    /// Samples a second, above 0.
    pub rate: u32,
    /// Counted at that rate, from the start of the section.
    pub samples: Range<usize>,
}

pub struct Packets {
    demuxer: Box<dyn Demuxer>,
    /// The section, the rate and the end of the latest packet.
    latest: Option<(usize, u32, usize)>,
}

impl Packets {
    pub fn open(source: &dyn Source) -> io::Result<Self> {
        Ok(Self { demuxer: demuxer_for(source)?, latest: None })
    }

    pub fn stated_length(&self) -> Option<u64> {
        self.demuxer.stated_length()
    }

    pub fn follows_damage(&self) -> bool {
        self.demuxer.follows_damage()
    }

    pub fn next_packet(&mut self) -> io::Result<Option<PlacedPacket>> {
        let Some(packet) = self.demuxer.next_packet()? else { return Ok(None) };
        let format = Arc::clone(self.demuxer.format());
        let Some(rate @ 1..) = format.sample_rate else {
            return Err(io::Error::other("it has no sample rate"));
        };
        let (section, start) = match self.latest {
            Some((section, latest_rate, end)) if latest_rate == rate => (section, end),
            Some((section, ..)) => (section + 1, 0),
            None => (0, 0),
        };
        let end = start + packet.dur.get() as usize;
        self.latest = Some((section, rate, end));
        Ok(Some(PlacedPacket { packet, format, section, rate, samples: start..end }))
    }
}

/// The format is recognised by the file's content.
fn demuxer_for(source: &dyn Source) -> io::Result<Box<dyn Demuxer>> {
    let mut file = source.duplicate();
    let length = file.seek(SeekFrom::End(0))?;
    let mut start = 0;
    while let Some(tag_length) = tags::length(&bytes_at(&mut *file, start)?) {
        start += tag_length;
    }
    if bytes_at(&mut *file, start)? == *flac::FILE_START {
        return Ok(Box::new(FlacFiles::open(file, start)?));
    }
    if let Some(files) = WavFiles::open(source, start..length)? {
        return Ok(Box::new(files));
    }
    file.seek(SeekFrom::Start(start))?;
    let container = Container::open(Box::new(file))?;
    if container.format().codec == CODEC_ID_MP3 {
        return Ok(Box::new(Mp3Frames::open(source.duplicate(), start..length)?));
    }
    Ok(Box::new(container))
}

/// There are zeros past the end of the file.
fn bytes_at<const N: usize>(file: &mut dyn Source, position: u64) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.seek(SeekFrom::Start(position))?;
    file.chain(io::repeat(0)).read_exact(&mut bytes)?;
    Ok(bytes)
}
