/**
 * The events that the probe writes. Instructions and blocks go by ids of the probe's, from 1;
 * registers, classes and opcodes go by LLVM's own numbers.
 */

export const STREAM_VERSION = 2;

/** A function's name, with its file and line if the build has them. */
export type RawFrame = readonly [name: string, file: string, line: number];

export type TargetEvent =
  | readonly ['sub-register-index', name: string, bitOffset: number, bits: number, lanes: string]
  /** `parts` has pairs of an index and a register. */
  | readonly ['physical', name: string, units: number[], parts: number[]]
  | readonly [
      'class',
      name: string,
      bits: number,
      spillSize: number,
      spillAlignment: number,
      allocatable: number,
      members: number[],
    ]
  | readonly ['mask', name: string, preserved: number[]]
  | readonly [
      'target',
      name: string,
      stackPointer: number,
      linkRegister: number,
      constant: number[],
      calleeSaved: number[],
    ]
  | readonly ['reserved', ...registers: number[]]
  | readonly [
      'opcode',
      number: number,
      name: string,
      traits: string,
      size: number,
      results: number,
      operands: (readonly [regClass: number, tiedTo: number, earlyClobber: number])[],
      implicitDefs: number[],
      implicitUses: number[],
    ];

export type ModuleEvent =
  | TargetEvent
  | readonly ['probe', version: number, llvm: string]
  | readonly ['module', name: string, triple: string, text: string]
  | readonly ['additions', text: string]
  | readonly ['function', id: number, name: string]
  | readonly ['pass-name', pass: number, id: string, title: string]
  | readonly ['stack', stack: number, frames: RawFrame[]]
  /** LLVM has turned to another function, and will come back to this one. */
  | readonly ['set-aside', id: number]
  | readonly ['finished', id: number]
  | readonly ['diagnostic', id: number, isError: number, message: string]
  | readonly ['crash', id: number, message: string];

/** For each operand, its kind with its flags, and then its value. */
export type RawOperands = readonly (number | string)[];
export type RawTrailer = readonly [
  flags: number,
  debugInstrNumber: number,
  clauses: string[],
  ...memory: string[],
];
export type InstrEvent = readonly ['instr', id: number, opcode: number, RawOperands, RawTrailer?];

/** False too where the trailer is left out, as it is when it has not changed. */
export function hasMemoryOperand(event: InstrEvent): boolean {
  return event.length > 4 && (event[4] as RawTrailer).length > 3;
}

/**
 * `edges` has pairs of a block and a probability, or -1; `liveIns`, of a register and its lanes.
 * The label is left out if only its number has changed.
 */
export type BlockEvent = readonly [
  'block',
  id: number,
  number: number,
  edges: number[],
  liveIns: (number | string)[],
  label?: string,
];

export type CodeEvent =
  | InstrEvent
  | BlockEvent
  /** `previous` is 0 at the start of the block. */
  | readonly ['place', id: number, block: number, previous: number]
  | readonly ['remove', id: number]
  /** An instruction is cloned or rematerialised from another. */
  | readonly ['origin', id: number, original: number]
  | readonly ['order', block: number, ids: number[]]
  | readonly ['layout', blocks: number[]];

export type ObjectEvent = readonly [
  'object',
  index: number,
  number: number,
  type: 'default' | 'spill-slot' | 'variable-sized' | 'dead',
  size: number,
  alignment: number,
  offset: number,
  stack: number,
  name: string,
  savedRegister: number,
  isRestored: number,
  isImmutable: number,
  isAliased: number,
  localOffset?: number,
];

export type TableEvent =
  | ObjectEvent
  /** A class goes by its number, and a register bank by its name. */
  | readonly ['register', reg: number, regClass: number | string, type?: string]
  | readonly ['registers-cleared']
  /** All that live in a frame object throughout. Stack colouring puts several in one. */
  | readonly ['frame-variables', ...variables: [index: number, name: string, line: number][]]
  | readonly ['constant', index: number, value: string, alignment: number, isTargets: number]
  | readonly ['jump-tables', yaml: string, ...tables: number[][]]
  | readonly ['frame', saves: number[], restores: number[], ...fields: [string, number][]]
  | readonly ['properties', alignment: number, properties: string, ...flags: string[]]
  | readonly ['live-ins', ...pairs: [physical: number, virtual: number][]]
  | readonly ['substitution', ...numbers: number[]]
  | readonly ['target-info', yaml: string];

/** Points are as in `analysis/intervals/points.ts`, but with the probe's ids. */
export type IntervalEvent =
  | readonly ['index', instr: number, index: number]
  /** Block 0 stands for the end of the function. */
  | readonly ['block-index', block: number, index: number]
  | readonly ['fixed', unit: number, points: number[]]
  | readonly ['interval', reg: number, weight?: number, points?: number[]]
  | readonly ['home', reg: number, physical: number, original: number, slot?: number];

export type Action =
  | 'insert'
  | 'remove'
  | 'move'
  | 'rewrite'
  | 'replace'
  /** Any edit of a debug instruction. */
  | 'debug'
  | 'relink'
  | 'add-block'
  | 'remove-block'
  | 'move-block'
  | 'renumber'
  | 'split-edge'
  /** LLVM looks at a copy or a block, and changes nothing yet. */
  | 'consider'
  | 'consider-block';

/** What follows it, up to the next mark, is what the edit changed. */
export type EditMark = readonly ['edit', stack: number, action: Action, subject: number];

export function isQuestion({ 2: action }: EditMark): boolean {
  return action === 'consider' || action === 'consider-block';
}

export type TakeMark = readonly [
  'take',
  stack: number,
  reg: number,
  weight: number,
  regClass: number,
  order: number[],
  hints: number[],
];
export type AssignMark = readonly ['assign' | 'unassign', stack: number, reg: number, to: number];
export type RawObstacle = readonly [
  candidate: number,
  at: number,
  by: 'call' | 'fixed' | number,
  weight?: number,
];

export type MissedEvent = readonly [
  'missed',
  running: string,
  pass: string,
  name: string,
  message: string,
  place: string,
];

/** `earlier` has each instruction's place in the function's last text, from 1, or 0 if it is new. */
export type IrEvent = readonly ['ir', text: string, earlier: number[]];

export type FunctionEvent =
  | CodeEvent
  | TableEvent
  | IntervalEvent
  | EditMark
  | TakeMark
  | AssignMark
  | MissedEvent
  | readonly ['tried', ...obstacles: RawObstacle[]]
  | readonly ['intervals']
  | readonly ['pass', pass: number, spansFunctions: number]
  /** A pass whose changes come with those of the next. */
  | readonly ['unreported', pass: number]
  | IrEvent
  /** The pass has returned. What follows was found by comparing the whole function. */
  | readonly ['end'];
