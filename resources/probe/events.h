// The stream of events that Spillway reads. src-core/sources/probe/events.ts lists them, and
// src-main/services/probe/decoder.ts describes their encoding.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"
#include <string>
#include <type_traits>

namespace spillway {
using namespace llvm;

/// Changes whenever an event changes its meaning.
constexpr int StreamVersion = 2;

using Cells = SmallVector<uint32_t, 0>;

/// A literal that comes often, such as an event's name. It is sent once, and then goes by number.
struct Word {
  StringRef Text;
};

/// A list that is being written. It is closed when it goes out of scope.
class List {
public:
  explicit List(Cells &Out) : Out(Out), Start(Out.size()) { Out.push_back(0); }
  List(const List &) = delete;
  List &operator=(const List &) = delete;
  ~List() { Out[Start] = Length << TagBits | ListTag; }

  template <typename Integer, typename = std::enable_if_t<std::is_integral_v<Integer>>>
  List &operator<<(Integer Value) {
    const auto Wide = static_cast<int64_t>(Value);
    if (Wide < -LargestPayload || Wide > LargestPayload)
      return *this << static_cast<double>(Wide);
    return add(IntegerTag, Wide);
  }
  List &operator<<(double Value);
  List &operator<<(StringRef Value);
  List &operator<<(Word Value);
  List list() {
    ++Length;
    return List(Out);
  }

private:
  enum Tag : uint8_t { IntegerTag, WordTag, ListTag, TextTag, DoubleTag };
  static constexpr int TagBits = 3;
  static constexpr int64_t LargestPayload = (1 << (31 - TagBits)) - 1;

  List &add(Tag Kind, uint32_t Payload) {
    Out.push_back(Payload << TagBits | Kind);
    ++Length;
    return *this;
  }
  void addBytes(const void *Bytes, size_t Count);

  Cells &Out;
  const size_t Start;
  uint32_t Length = 0;
};

/// An event is a list that begins with its name. Only a finished one is ever written out.
class Event : public List {
public:
  Event(Cells &Out, StringRef Name) : List(Out) { *this << Word{Name}; }
};

/// The stream is a run of batches. Each has the events of one function, or of the module.
class Stream {
public:
  /// The stream of this process, which goes to file descriptor 3.
  static Stream &get();

  /// Directs `event` to a function, and introduces the function if it is new.
  void select(StringRef Function);
  unsigned selected() const { return Selected; }
  Event event(StringRef Name) { return Event(FunctionEvents, Name); }
  Event moduleEvent(StringRef Name) { return Event(ModuleEvents, Name); }
  /// The number by which events name a pass.
  unsigned pass(StringRef Id, StringRef Title);
  /// Says that the selected function will get no more events.
  void finishFunction();

  /// Marks the events so far as whole, so that a crash keeps them.
  void commit();
  void write();
  /// Writes what was committed, and where LLVM was.
  void writeCrash(StringRef Message);

  /// The optimiser's pass that is running. Those of code generation announce themselves.
  StringRef Running;

private:
  Stream();
  void writeBatch(int Owner, Cells &Events);

  raw_fd_ostream Out;
  Cells ModuleEvents, FunctionEvents;
  size_t WholeModuleEvents = 0, WholeFunctionEvents = 0;
  StringMap<unsigned> Functions, Passes;
  unsigned Selected = 0;
};

/// What a printer writes.
std::string printed(function_ref<void(raw_ostream &)> Print);
/// The same, but faster for a long text.
std::string printedInBulk(function_ref<void(raw_ostream &)> Print);

/// A cheap running hash, since every instruction is hashed after every pass.
struct Hash {
  uint64_t Value = 0x243f6a8885a308d3;
  Hash &operator<<(uint64_t Word) {
    Value = (Value ^ Word) * 0x9e3779b97f4a7c15;
    Value ^= Value >> 29;
    return *this;
  }
  template <typename T> Hash &operator<<(T *Pointer) {
    return *this << reinterpret_cast<uintptr_t>(Pointer);
  }
  /// Takes two words in the time of one.
  Hash &both(uint64_t One, uint64_t Other) { return *this << (One + Other * 0xc2b2ae3d27d4eb4f); }
  /// Stores the hash, and says whether it is a new one.
  bool replaces(uint64_t &Known) const { return std::exchange(Known, Value) != Value; }
};

} // namespace spillway
