//! Finds the lowest H.264 level that a stream fits (annex A). A player may refuse a level that is above its own.

use super::MACROBLOCK_PIXELS;
use crate::base::picture::Size;

/// The bytes of a macroblock that is not compressed.
const RAW_MACROBLOCK_BYTES: f64 = 384.0;
const HIGH_PROFILE: u8 = 100;

/// One row of table A-1.
struct Limits {
    /// Ten times the level.
    number: u8,
    macroblocks_per_second: u32,
    macroblocks: u32,
    kilobits_per_second: u32,
    buffer_kilobits: u32,
    min_compression: u32,
}

const fn limits(
    number: u8,
    [macroblocks_per_second, macroblocks, kilobits_per_second, buffer_kilobits, min_compression]: [u32; 5],
) -> Limits {
    Limits {
        number,
        macroblocks_per_second,
        macroblocks,
        kilobits_per_second,
        buffer_kilobits,
        min_compression,
    }
}

const LEVELS: [Limits; 19] = [
    limits(10, [1485, 99, 64, 175, 2]),
    limits(11, [3000, 396, 192, 500, 2]),
    limits(12, [6000, 396, 384, 1000, 2]),
    limits(13, [11_880, 396, 768, 2000, 2]),
    limits(20, [11_880, 396, 2000, 2000, 2]),
    limits(21, [19_800, 792, 4000, 4000, 2]),
    limits(22, [20_250, 1620, 4000, 4000, 2]),
    limits(30, [40_500, 1620, 10_000, 10_000, 2]),
    limits(31, [108_000, 3600, 14_000, 14_000, 4]),
    limits(32, [216_000, 5120, 20_000, 20_000, 4]),
    limits(40, [245_760, 8192, 20_000, 25_000, 4]),
    limits(41, [245_760, 8192, 50_000, 62_500, 2]),
    limits(42, [522_240, 8704, 50_000, 62_500, 2]),
    limits(50, [589_824, 22_080, 135_000, 135_000, 2]),
    limits(51, [983_040, 36_864, 240_000, 240_000, 2]),
    limits(52, [2_073_600, 36_864, 240_000, 240_000, 2]),
    limits(60, [4_177_920, 139_264, 240_000, 240_000, 2]),
    limits(61, [8_355_840, 139_264, 480_000, 480_000, 2]),
    limits(62, [16_711_680, 139_264, 800_000, 800_000, 2]),
];
const HIGHEST: &Limits = &LEVELS[LEVELS.len() - 1];

impl Limits {
    fn allows_size(&self, size: Size) -> bool {
        let longer_side = size.width.max(size.height).div_ceil(MACROBLOCK_PIXELS);
        macroblocks_in(size) <= self.macroblocks && longer_side * longer_side <= 8 * self.macroblocks
    }

    fn max_fps(&self) -> f64 {
        if self.number < 60 { 172.0 } else { 300.0 }
    }
}

fn macroblocks_in(size: Size) -> u32 {
    size.width.div_ceil(MACROBLOCK_PIXELS) * size.height.div_ceil(MACROBLOCK_PIXELS)
}

/// Whether any level allows frames of this size.
pub fn exists_for(size: Size) -> bool {
    HIGHEST.allows_size(size)
}

/// Is given the length of each frame in turn, and drops each level that the stream has broken.
pub struct LevelMeter {
    fps: f64,
    macroblocks: f64,
    /// The bits in one of the table's kilobits, which depend on the profile.
    kilobit: f64,
    is_first_frame: bool,
    /// From the lowest, each with the bits that a channel at its rate has still to carry.
    levels: Vec<(&'static Limits, f64)>,
}

impl LevelMeter {
    pub fn new(size: Size, fps: f64, profile: u8) -> Self {
        let macroblocks = f64::from(macroblocks_in(size));
        let fits = |limits: &&Limits| {
            limits.allows_size(size)
                && fps <= limits.max_fps()
                && macroblocks * fps <= limits.macroblocks_per_second.into()
        };
        let levels = LEVELS.iter().filter(fits).map(|limits| (limits, 0.0)).collect();
        let kilobit = if profile < HIGH_PROFILE { 1000.0 } else { 1250.0 };
        Self { fps, macroblocks, kilobit, is_first_frame: true, levels }
    }

    pub fn add_frame(&mut self, bytes: usize) {
        let bytes = bytes as f64;
        self.levels.retain_mut(|(limits, backlog)| {
            let carried = f64::from(limits.kilobits_per_second) * self.kilobit / self.fps;
            *backlog = (*backlog - carried).max(0.0) + 8.0 * bytes;
            let speed = f64::from(limits.macroblocks_per_second);
            let decodable = if self.is_first_frame {
                self.macroblocks.max(speed / limits.max_fps())
            } else {
                speed / self.fps
            };
            *backlog <= f64::from(limits.buffer_kilobits) * self.kilobit
                && bytes * f64::from(limits.min_compression) <= RAW_MACROBLOCK_BYTES * decodable
        });
        self.is_first_frame = false;
    }

    /// As `level_idc`. It is the highest if the stream fits none.
    pub fn lowest(&self) -> u8 {
        self.levels.first().map_or(HIGHEST.number, |(limits, _)| limits.number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// For a minute of frames.
    fn level_of(width: u32, height: u32, fps: u32, megabits_per_second: f64) -> u8 {
        let mut meter = LevelMeter::new(Size { width, height }, fps.into(), 77);
        for _ in 0..60 * fps {
            meter.add_frame((megabits_per_second * 1e6 / 8.0 / f64::from(fps)) as usize);
        }
        meter.lowest()
    }

    #[test]
    fn common_videos_have_their_well_known_levels() {
        assert_eq!(level_of(176, 144, 15, 0.06), 10);
        assert_eq!(level_of(720, 576, 25, 8.0), 30);
        assert_eq!(level_of(1280, 720, 30, 8.0), 31);
        assert_eq!(level_of(1280, 720, 60, 8.0), 32);
        assert_eq!(level_of(1920, 1080, 30, 8.0), 40);
        assert_eq!(level_of(1080, 1920, 30, 8.0), 40);
        assert_eq!(level_of(1920, 1080, 60, 8.0), 42);
        assert_eq!(level_of(3840, 2160, 30, 8.0), 51);
        assert_eq!(level_of(3840, 2160, 60, 8.0), 52);
        assert_eq!(level_of(7680, 4320, 30, 8.0), 60);
    }

    #[test]
    fn the_bit_rate_the_longer_side_and_the_frame_rate_each_raise_the_level() {
        assert_eq!([19.0, 21.0, 60.0].map(|rate| level_of(1920, 1080, 30, rate)), [40, 41, 50]);
        assert_eq!(level_of(4096, 16, 1, 0.01), 40);
        assert_eq!([172, 173, 1000].map(|fps| level_of(16, 16, fps, 0.01)), [10, 60, 62]);
    }

    #[test]
    fn one_huge_frame_raises_the_level() {
        let mut meter = LevelMeter::new(Size { width: 1920, height: 1080 }, 30.0, 77);
        meter.add_frame(780_000);
        assert_eq!(meter.lowest(), 40);
        meter.add_frame(790_000);
        assert_eq!(meter.lowest(), 41);
    }
}
