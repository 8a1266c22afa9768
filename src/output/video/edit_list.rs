//! Tells players, in an mp4's index, to leave out the AAC encoder's delay.

use shiguredo_mp4::boxes::{EdtsBox, ElstBox, ElstEntry, HdlrBox, MoovBox, TrakBox, UnknownBox};
use shiguredo_mp4::{BoxSize, BoxType, FixedPointNumber};

use super::aac::DELAY_SAMPLES;

/// Makes the sound start after its delay, and last as long as the frames do.
pub fn skip_sound_delay(index: &mut MoovBox) {
    let is_sound = |track: &TrakBox| track.mdia_box.hdlr_box.handler_type == HdlrBox::HANDLER_TYPE_SOUN;
    let Some(video) = index.trak_boxes.iter().find(|track| !is_sound(track)) else { return };
    let duration = video.tkhd_box.duration;
    index.mvhd_box.duration = duration;
    let Some(sound) = index.trak_boxes.iter_mut().find(|track| is_sound(track)) else { return };
    let edit = ElstEntry {
        edit_duration: duration,
        media_time: DELAY_SAMPLES as i64,
        media_rate: FixedPointNumber::new(1, 0),
    };
    sound.tkhd_box.duration = duration;
    sound.edts_box =
        Some(EdtsBox { elst_box: Some(ElstBox { entries: vec![edit] }), unknown_boxes: Vec::new() });

    let table = &mut sound.mdia_box.minf_box.stbl_box;
    let packet_count = table.stts_box.entries.iter().map(|entry| entry.sample_count).sum();
    table.unknown_boxes.extend(roll_group(packet_count));
}

/// Says that each packet needs the one before it (ISO 14496-12, sections 8.9 and 10.1). Apple's players assume a delay
/// of 2112 samples in a track without this.
fn roll_group(packet_count: u32) -> [UnknownBox; 2] {
    let [version_0, version_1, one, entry_bytes] = [0, 1 << 24, 1, 2].map(u32::to_be_bytes);
    let description = [&version_1[..], b"roll", &entry_bytes, &one, &(-1_i16).to_be_bytes()].concat();
    let members = [version_0, *b"roll", one, packet_count.to_be_bytes(), one].concat();
    [(*b"sgpd", description), (*b"sbgp", members)].map(|(name, payload)| {
        let box_type = BoxType::Normal(name);
        UnknownBox { box_type, box_size: BoxSize::with_payload_size(box_type, payload.len() as u64), payload }
    })
}
