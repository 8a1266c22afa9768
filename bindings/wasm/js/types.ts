// The shapes of what goes in and comes out. The reports are the command line's JSON.

/** A scene as an object or as JSON text, or the bytes of a scene, a model or a level. */
export type SceneSource = string | Uint8Array | ArrayBuffer | object;

export type FileContents = string | Uint8Array | ArrayBuffer;

export interface LoadOptions {
  /** The files that the scene names, by their paths. A scene can read nothing else. */
  files?: Record<string, FileContents> | Map<string, FileContents>;
  /** The path of the source itself, for messages and for its file's ending. The default is `scene.json`. */
  name?: string;
  /** The size of the output in pixels, or `720p`, `1080p`, `4k`, `vertical` or `square`. */
  size?: [number, number] | string;
  /** Makes the size this many times the resolution. */
  scale?: number;
  /** The size at which frames are drawn. */
  resolution?: [number, number];
  fps?: number;
  /** The clip that a bare model plays. */
  clip?: string;
  /** Trades looks for speed. */
  draft?: boolean;
  /** Makes a warning an error. */
  strict?: boolean;
}

export interface CheckOptions extends LoadOptions {
  /** If false, the files are only loaded, and the film is not searched for faults. */
  watch?: boolean;
}

export interface Diagnostic {
  severity: 'error' | 'warning' | 'note';
  code: string;
  message: string;
  file?: string;
  /** Lines and columns count from 1, and a column counts code points. */
  line?: number;
  column?: number;
  pointer?: string;
  suggestion?: string;
  help?: string;
  /** A certain fix, as a JSON Patch. */
  patch?: { op: 'move' | 'replace'; path: string; from?: string; value?: string }[];
  /** A fault in the film has these three. The times are in seconds. */
  actor?: string;
  from?: number;
  to?: number;
  repeats?: number;
}

export interface UnmatchedBone {
  actor: string;
  name: string;
  suggestion: string | null;
}

export interface CheckReport {
  ok: boolean;
  diagnostics: Diagnostic[];
  unmatchedBones: UnmatchedBone[];
  /** Only a scene that loads has one. */
  summary?: {
    duration: number;
    files: string[];
    actors: { name: string; triangles: number; bones: string[]; meshes: string[]; morphs: string[]; clips: string[] }[];
    [field: string]: unknown;
  };
  shots?: { from: number; to: number; actors: { name: string; share: number }[] }[];
  script?: { name: string | null; who: string | null; verb: string; from: number; to: number }[];
}

export interface SceneInfo {
  /** In seconds. */
  duration: number;
  fps: number;
  frameCount: number;
  /** The width and height of a frame. */
  size: [number, number];
  /** The width and height at which frames are drawn, before they are scaled to the size. */
  resolution: [number, number];
  hasSound: boolean;
  /** The warnings and notes of the load. */
  diagnostics: Diagnostic[];
}

/** RGBA pixels with the top row first, as `new ImageData(data, width, height)` takes them. */
export interface Frame {
  width: number;
  height: number;
  data: Uint8ClampedArray<ArrayBuffer>;
}

type Point = [number, number, number];
type Quaternion = [number, number, number, number];

export interface Placed {
  name: string;
  position: Point;
  rotation: Quaternion;
  /** In pixels from the top left of a frame. It is null behind the camera. */
  screen: [number, number] | null;
  depth: number;
  visible?: false;
}

export interface Pose {
  t: number;
  camera: { pos: Point; look: Point; fov: number; rotation: Quaternion };
  actors: (Placed & { bones: Placed[]; vertices: Point[]; morphs: Record<string, number> })[];
  props: Placed[];
  markers?: { name: string; kind: string; position: Point; rotY: number }[];
}

export type VideoFormat = 'mp4' | 'gif';

export interface EncodeOptions {
  /** The part of the film to encode, in seconds. */
  start?: number;
  end?: number;
  /** It is called often with the share that is done. */
  onProgress?: (done: number) => void;
}

export interface Video {
  bytes: Uint8Array<ArrayBuffer>;
  frames: number;
  size: [number, number];
  /** Each way in which the video differs from the scene. */
  notes: string[];
}
