//! The parameter sets and slice headers of a Main profile stream (H.264, sections 7.3.2, 7.3.3 and E.1).
//!
//! Each frame is one slice, and is predicted from the one before it.

use super::bits::{BitWriter, append_escaped};
use super::quantiser::Quantisers;
use crate::base::picture::Size;
use crate::output::video::MACROBLOCK_PIXELS;

const FRAME_NUMBER_BITS: u32 = 4;
const MAIN_PROFILE: u32 = 77;
/// The lowest level, which the mp4's writer raises to what the stream needs.
const LEVEL_1: u32 = 10;
/// The number for BT.709, as primaries, as a transfer function and as a matrix.
const BT709: u32 = 1;

// The first byte of each type of NAL unit, with a `nal_ref_idc` that is not zero.
pub const KEY_SLICE: u32 = 0x65;
const PREDICTED_SLICE: u32 = 0x41;
const SEQUENCE_PARAMETERS: u32 = 0x67;
const PICTURE_PARAMETERS: u32 = 0x68;

pub fn sequence_parameters(size: Size) -> Vec<u8> {
    let sides = [size.width, size.height];
    let mut writer = BitWriter::default();
    writer.bits(SEQUENCE_PARAMETERS, 8);
    writer.bits(MAIN_PROFILE, 8);
    writer.bits(0b0100_0000, 8); // constraint_set1_flag
    writer.bits(LEVEL_1, 8);
    writer.unsigned(0); // seq_parameter_set_id
    writer.unsigned(FRAME_NUMBER_BITS - 4);
    writer.unsigned(2); // pic_order_cnt_type: frames are shown in the order in which they come
    writer.unsigned(1); // max_num_ref_frames
    writer.flag(false); // gaps_in_frame_num_value_allowed_flag
    for side in sides {
        writer.unsigned(side.div_ceil(MACROBLOCK_PIXELS) - 1);
    }
    writer.flag(true); // frame_mbs_only_flag
    writer.flag(true); // direct_8x8_inference_flag
    writer.flag(true); // frame_cropping_flag
    for side in sides {
        writer.unsigned(0);
        writer.unsigned((side.next_multiple_of(MACROBLOCK_PIXELS) - side) / 2);
    }
    writer.flag(true); // vui_parameters_present_flag
    write_usability(&mut writer);
    finish_unit(writer)
}

fn write_usability(writer: &mut BitWriter) {
    writer.flag(true); // aspect_ratio_info_present_flag
    writer.bits(1, 8); // Square pixels
    writer.flag(false); // overscan_info_present_flag
    writer.flag(true); // video_signal_type_present_flag
    writer.bits(5, 3); // video_format: unspecified
    writer.flag(false); // video_full_range_flag
    writer.flag(true); // colour_description_present_flag
    for _ in 0..3 {
        writer.bits(BT709, 8);
    }
    writer.flag(true); // chroma_loc_info_present_flag
    for _ in 0..2 {
        writer.unsigned(1); // At the centre of the four pixels
    }
    writer.bits(0, 4); // No timing, buffering or picture structure
    writer.flag(true); // bitstream_restriction_flag
    writer.flag(false); // motion_vectors_over_pic_boundaries_flag
    writer.unsigned(0); // max_bytes_per_pic_denom
    writer.unsigned(0); // max_bits_per_mb_denom
    for _ in 0..2 {
        writer.unsigned(15); // log2_max_mv_length
    }
    writer.unsigned(0); // max_num_reorder_frames
    writer.unsigned(1); // max_dec_frame_buffering
}

/// The quantisers are here and not in each slice, so that `join` can tell shards of different crf apart.
pub fn picture_parameters(quantisers: Quantisers) -> Vec<u8> {
    let mut writer = BitWriter::default();
    writer.bits(PICTURE_PARAMETERS, 8);
    writer.unsigned(0); // pic_parameter_set_id
    writer.unsigned(0); // seq_parameter_set_id
    writer.flag(true); // entropy_coding_mode_flag: CABAC
    writer.flag(false); // bottom_field_pic_order_in_frame_present_flag
    writer.unsigned(0); // num_slice_groups_minus1
    writer.unsigned(0); // num_ref_idx_l0_default_active_minus1
    writer.unsigned(0); // num_ref_idx_l1_default_active_minus1
    writer.bits(0, 3); // No weighted prediction
    writer.signed(quantisers.luma.0 - 26);
    writer.signed(0); // pic_init_qs_minus26
    writer.signed(quantisers.chroma_offset);
    writer.flag(true); // deblocking_filter_control_present_flag
    writer.flag(false); // constrained_intra_pred_flag
    writer.flag(false); // redundant_pic_cnt_present_flag
    finish_unit(writer)
}

/// `key_id` must differ between two key frames in a row.
pub fn slice_header(frames_since_key: u32, key_id: u32) -> Vec<u8> {
    let is_key = frames_since_key == 0;
    let mut writer = BitWriter::default();
    writer.bits(if is_key { KEY_SLICE } else { PREDICTED_SLICE }, 8);
    writer.unsigned(0); // first_mb_in_slice
    writer.unsigned(if is_key { 7 } else { 5 }); // slice_type: I or P
    writer.unsigned(0); // pic_parameter_set_id
    writer.bits(frames_since_key, FRAME_NUMBER_BITS);
    if is_key {
        writer.unsigned(key_id);
        writer.flag(false); // no_output_of_prior_pics_flag
        writer.flag(false); // long_term_reference_flag
    } else {
        writer.flag(false); // num_ref_idx_active_override_flag
        writer.flag(false); // ref_pic_list_modification_flag_l0
        writer.flag(false); // adaptive_ref_pic_marking_mode_flag
        writer.unsigned(0); // cabac_init_idc
    }
    writer.signed(0); // slice_qp_delta
    writer.unsigned(1); // disable_deblocking_filter_idc: the filter would blur the cells
    writer.padded_with(true)
}

fn finish_unit(mut writer: BitWriter) -> Vec<u8> {
    writer.flag(true);
    let mut unit = Vec::new();
    append_escaped(&writer.padded_with(false), &mut unit);
    unit
}
