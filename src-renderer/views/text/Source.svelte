<!-- The source line behind the selection or the step, or its line in the input. -->
<script lang="ts">
  import type { Instr } from '../../../src-core/model/instr.ts';
  import type { FunctionView } from '../../../src-main/desktop/contract/views.ts';
  import type { SourceView } from '../../../src-main/services/function-texts.ts';
  import { instrKey } from '../../replay/subjects.ts';
  import { problemOf, request } from '../../state/bridge.ts';
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import { fileName } from '../../ui/format.ts';
  import ProblemReport from '../../ui/ProblemReport.svelte';
  import { instrInFocus, placeOf, sourceOf } from './source-places.ts';
  import TextLines from './TextLines.svelte';

  const { entry, debug }: { entry: FunctionView; debug?: Debugger } = $props();
  const INPUT = 0;
  const instrs = $derived(debug?.replay.timeline.fn.allInstrs.filter(Boolean) ?? []);
  const loading = $derived(
    debug ? sourceOf(debug) : request('function.source', { function: entry.id, locations: [] }),
  );
  /** Unless the user picks a file, the view goes wherever the instruction is from. */
  let picked: number | undefined = $state();

  const current = $derived(debug && instrInFocus(debug.frame, debug.selection));

  function lineIn(file: number, instr: Instr | undefined, source: SourceView): number | undefined {
    const place = file === INPUT ? [INPUT, instr?.line ?? 0] : placeOf(instr, source);
    return place?.[0] === file && place[1] > 0 ? place[1] - 1 : undefined;
  }

  function pick(file: number, index: number, source: SourceView): void {
    const here = instrs.filter((instr) => lineIn(file, instr, source) === index);
    const chosen = here.find(({ attached }) => attached) ?? here.at(0);
    debug?.select(chosen && instrKey(chosen.id));
  }
</script>

{#await loading}
  <p class="empty">Reading the source…</p>
{:then source}
  {const first = $derived(instrs.find(({ location }) => location) ?? instrs.at(0))}
  {const natural = $derived(
    entry.error?.line
      ? INPUT
      : ((placeOf(current, source) ?? placeOf(first, source))?.[0] ?? INPUT),
  )}
  {const file = $derived(picked ?? natural)}
  {const { path, text } = $derived(source.files[file])}
  {const lines = $derived(text?.split(/\r?\n/))}
  <div class="bar">
    <select
      class="grow"
      aria-label="File"
      title={path}
      bind:value={() => file, (chosen) => (picked = chosen)}
    >
      {#each source.files as each, index (index)}
        <option value={index}>{fileName(each.path)}{index === INPUT ? ' (the input)' : ''}</option>
      {/each}
    </select>
  </div>
  {#if lines}
    <TextLines
      label="Source"
      {lines}
      marked={[lineIn(file, current, source) ?? []].flat()}
      start={lineIn(file, first, source)}
      error={file === INPUT && entry.error?.line
        ? { index: entry.error.line - 1, message: entry.error.message }
        : undefined}
      onpick={(index) => pick(file, index, source)}
    />
  {:else}
    <p class="empty">{path} is not in this session.</p>
  {/if}
{:catch error}
  <div class="padded"><ProblemReport problem={problemOf(error)} /></div>
{/await}
