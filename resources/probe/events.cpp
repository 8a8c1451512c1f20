#include "events.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Config/llvm-config.h"
#include <cstring>

namespace spillway {

constexpr int EventDescriptor = 3;
constexpr int ModuleOwner = 0, WordsOwner = -1;
/// In cells.
constexpr size_t LongestBatch = 1 << 15;

/// Never destroyed, since a crash may come at any time.
static Cells &NewWords = *new Cells;

void List::addBytes(const void *Bytes, size_t Count) {
  const size_t First = Out.size();
  Out.resize(First + divideCeil(Count, sizeof(uint32_t)));
  if (Count > 0)
    std::memcpy(&Out[First], Bytes, Count);
}

List &List::operator<<(double Value) {
  add(DoubleTag, 0).addBytes(&Value, sizeof Value);
  return *this;
}

List &List::operator<<(StringRef Value) {
  add(TextTag, Value.size()).addBytes(Value.data(), Value.size());
  return *this;
}

List &List::operator<<(Word Value) {
  static auto &Numbers = *new DenseMap<const char *, unsigned>;
  auto [Entry, IsNew] = Numbers.try_emplace(Value.Text.data(), Numbers.size());
  if (IsNew)
    List(NewWords) << Value.Text;
  return add(WordTag, Entry->second);
}

Stream::Stream() : Out(EventDescriptor, /*shouldClose=*/false) {
  moduleEvent("probe") << StreamVersion << LLVM_VERSION_STRING;
}

Stream &Stream::get() {
  static Stream &Only = *new Stream; // Never destroyed, since a crash may come at any time.
  return Only;
}

void Stream::select(StringRef Function) {
  auto [Entry, IsNew] = Functions.try_emplace(Function, Functions.size() + 1);
  if (Entry->second == Selected)
    return;
  write();
  Selected = Entry->second;
  if (IsNew)
    moduleEvent("function") << Selected << Function;
}

unsigned Stream::pass(StringRef Id, StringRef Title) {
  auto [Entry, IsNew] = Passes.try_emplace((Id + " " + Title).str(), Passes.size());
  if (IsNew)
    moduleEvent("pass-name") << Entry->second << Id << Title;
  return Entry->second;
}

void Stream::finishFunction() {
  write();
  moduleEvent("finished") << Selected;
  write();
}

void Stream::commit() {
  WholeModuleEvents = ModuleEvents.size();
  WholeFunctionEvents = FunctionEvents.size();
  if (WholeFunctionEvents > LongestBatch)
    write();
}

void Stream::write() {
  // A function's events name words, stacks and opcodes, so those go first.
  writeBatch(WordsOwner, NewWords);
  writeBatch(ModuleOwner, ModuleEvents);
  writeBatch(static_cast<int>(Selected), FunctionEvents);
  WholeModuleEvents = WholeFunctionEvents = 0;
  Out.flush();
}

void Stream::writeCrash(StringRef Message) {
  ModuleEvents.resize(WholeModuleEvents);
  FunctionEvents.resize(WholeFunctionEvents);
  write();
  moduleEvent("crash") << Selected << Message;
  write();
}

void Stream::writeBatch(int Owner, Cells &Events) {
  if (Events.empty())
    return;
  const int32_t Header[] = {Owner, static_cast<int32_t>(Events.size())};
  Out.write(reinterpret_cast<const char *>(Header), sizeof Header);
  Out.write(reinterpret_cast<const char *>(Events.data()), Events.size_in_bytes());
  Events.clear();
}

std::string printed(function_ref<void(raw_ostream &)> Print) {
  std::string Text;
  raw_string_ostream Out(Text);
  Print(Out);
  return Text;
}

std::string printedInBulk(function_ref<void(raw_ostream &)> Print) {
  return printed([&](raw_ostream &Out) {
    Out.SetBufferSize(1 << 14);
    Print(Out);
    Out.flush();
  });
}

} // namespace spillway
