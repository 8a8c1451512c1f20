// Hashes and reports what one machine instruction says.
#pragma once

#include "events.h"
#include "llvm/CodeGen/MachineInstr.h"
#include "llvm/IR/ModuleSlotTracker.h"

namespace spillway {

/// The lasting number of a block.
using BlockNumbering = function_ref<unsigned(const MachineBasicBlock &)>;

/// Of the opcode and the operands.
Hash hashOperands(const MachineInstr &MI, BlockNumbering IdOf);
/// Of all the rest: flags, debug location, symbols and memory operands.
Hash hashTrailer(const MachineInstr &MI);
/// Of the instruction's memory, which is much faster. It may differ though the two above do not,
/// and it takes a block that has the address of a deleted one for that one.
Hash glanceAt(const MachineInstr &MI);

/// Two items for each operand: its kind with its flags, and its value.
void reportOperands(List Out, const MachineInstr &MI, BlockNumbering IdOf,
                    ModuleSlotTracker &Slots);
void reportTrailer(List Out, const MachineInstr &MI, ModuleSlotTracker &Slots);

} // namespace spillway
