//! What every stage needs to know of the frame that is being drawn.

use std::ops::Range;

use fearless_simd::Level;

use super::depth_maps::DepthMaps;
use super::geometry::grid::Scissor;
use super::shade::{ShadePath, Shader};
use super::sun_shadow::cascade::Cascade;
use crate::draw::{Assets, DrawList, Particle};

/// The kind of id that each pixel is given in place of its colour. An id is never zero.
#[derive(Clone, Copy, PartialEq)]
pub enum IdKind {
    /// One more than the index of the pixel's draw.
    Draw,
    /// What [`super::Renderer::surface_at`] takes.
    Surface,
    /// A hash that all but certainly differs between any two triangles.
    #[cfg(feature = "preview")]
    Triangle,
}

impl IdKind {
    /// The id of one of a draw's triangles, from its index in the mesh and that of its record.
    #[cfg_attr(not(feature = "preview"), expect(unused_variables))]
    pub(super) fn id(self, draw: u32, mesh_triangle: u32, record: u32) -> u32 {
        match self {
            Self::Draw => draw + 1,
            Self::Surface => record,
            #[cfg(feature = "preview")]
            Self::Triangle => draw.wrapping_mul(0x9e37_79b1).wrapping_add(mesh_triangle) << 1 | 1,
        }
    }
}

/// One frame, and how it is drawn.
pub struct Job<'a> {
    pub level: Level,
    pub assets: &'a Assets,
    pub list: &'a DrawList,
    /// If set, the frame is an id buffer, and nothing is shaded.
    pub id_kind: Option<IdKind>,
    /// If so, only depths are drawn.
    pub is_shadow_map: bool,
    pub scissor: Scissor,
    /// The sun's maps, if any draw leaves their test to [`super::sun_shadow`].
    pub cascades: Vec<Cascade>,
    /// The texels of the list's shadow maps, once they have been drawn.
    pub depth_maps: &'a DepthMaps,
    /// The first is the background's.
    pub shaders: Vec<Shader<'a>>,
    /// For each draw, an index into `shaders`.
    pub shader_of_draw: Vec<u32>,
    /// Whether every draw takes [`ShadePath::Fast`].
    pub is_all_fast: bool,
}

impl<'a> Job<'a> {
    pub fn new(level: Level, assets: &'a Assets, list: &'a DrawList, id_kind: Option<IdKind>) -> Self {
        let (shaders, shader_of_draw) = Shader::for_frame(assets, list);
        let is_all_fast = shaders[1..].iter().all(|shader| shader.path == ShadePath::Fast);
        let has_receivers = id_kind.is_none() && shaders.iter().any(Shader::has_face_tints);
        Self {
            level,
            assets,
            list,
            id_kind,
            is_shadow_map: false,
            scissor: Scissor::of(&list.view),
            cascades: if has_receivers { Cascade::all(list) } else { Vec::new() },
            depth_maps: DepthMaps::NONE,
            shaders,
            shader_of_draw,
            is_all_fast,
        }
    }

    /// The camera of `list` is the light.
    pub fn for_shadow_map(level: Level, assets: &'a Assets, list: &'a DrawList) -> Self {
        Self { is_shadow_map: true, ..Self::new(level, assets, list, None) }
    }

    pub fn is_shaded(&self) -> bool {
        self.id_kind.is_none() && !self.is_shadow_map
    }

    /// An id buffer has none.
    pub fn particles(&self) -> &'a [Particle] {
        if self.is_shaded() { &self.list.particles } else { &[] }
    }

    #[inline]
    pub fn shader(&self, draw: usize) -> &Shader<'a> {
        &self.shaders[self.shader_of_draw[draw] as usize]
    }

    /// The indices of the solid draws, and then of those that are blended.
    pub fn passes(&self) -> [Range<usize>; 2] {
        let solid_count = self.list.draws.iter().take_while(|draw| !draw.material.is_blended()).count();
        [0..solid_count, solid_count..self.list.draws.len()]
    }
}
