/** The printer of machine code: tokens for a listing, plain text, and the documents of a .mir file. */
export { printMachineFunction, printMachineInstr } from './body.ts';
export { printFunctionDocument, printIrDocument } from './document.ts';
export { irNamesOf } from './ir-names.ts';
export { liveInTokens, machineBlockTokens, machineInstrTokens, successorTokens } from './lines.ts';
export type { IrNames, Spelling } from './spelling.ts';
