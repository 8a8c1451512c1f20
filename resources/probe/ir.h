// Reports a function's IR whenever a pass has changed it, and the optimisations that were missed.
#pragma once

#include "events.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/IR/ValueMap.h"

namespace spillway {

/// As the text of a module spells it after the `@`, without quotes.
std::string nameOf(const Function &F);

class IrWatcher {
public:
  /// Metadata keeps for good the numbers that the module's text has now.
  explicit IrWatcher(const Module &M);

  /// Says whether the function differs from when this was last asked. Comparing the metadata of its
  /// instructions takes a look-up for each.
  bool hasChanged(const Function &F, bool WithMetadata);
  void reportModule();
  /// Writes its text to the stream, and where each instruction was in the text before.
  void report(const Function &F);
  /// Reports the globals and the metadata that the module did not have at first.
  void reportAdditions();
  /// One tracker serves all printing. Making one for each dump is what makes dumps slow.
  ModuleSlotTracker &slotsFor(const Function &F);

private:
  struct ByIdentity : ValueMapConfig<const Value *> {
    enum : uint8_t { FollowRAUW = false };
  };

  std::string textOf(const Function &F);

  const Module &M;
  ModuleSlotTracker Slots;
  /// Printing a function empties the tracker, which notices only if it is shown another.
  std::unique_ptr<Function> Other;
  /// Its context owns it.
  Module &Empty;
  StringMap<uint64_t> Hashes;
  /// Each instruction's place in its function, from 1, when that was last reported. An entry goes
  /// with its instruction, so one that takes over the address is new.
  ValueMap<const Value *, unsigned, ByIdentity> Places;
  StringSet<> FirstGlobals;
  DenseSet<AttributeSet> FirstAttributes;
  unsigned FirstNodes = 0;
};

/// Turns errors, warnings and missed-optimisation remarks into events, and prints none.
void watchDiagnostics(LLVMContext &Context);

} // namespace spillway
