<!-- A step as a line that goes to it. A click on a name in the line selects that too. -->
<script lang="ts">
  import { withoutLinks } from '../../replay/phrases.ts';
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import Kind from '../../ui/Kind.svelte';
  import { subjectUnder } from '../code/Tooltip.svelte';
  import Phrase from '../why/Phrase.svelte';

  const {
    debug,
    step,
    wraps = false,
  }: { debug: Debugger; step: number; wraps?: boolean } = $props();
  const { replay } = $derived(debug);
  const { summary } = $derived(replay.explainStep(step));
  const isLater = $derived(step > debug.step);
  const isCurrent = $derived(step === debug.step);

  function onclick({ target }: MouseEvent): void {
    const subject = subjectUnder(target);
    debug.jump(step);
    if (subject !== undefined) debug.select(subject);
  }
</script>

<button
  class={['entry', wraps ? 'wraps' : 'row', { soft: isLater }]}
  aria-current={isCurrent ? 'step' : undefined}
  title={wraps ? undefined : withoutLinks(summary)}
  {onclick}
>
  <span class="number figure soft" style:width="{String(replay.lastStep).length}ch">{step}</span>
  <Kind kind={replay.timeline.kind(step)} />
  <span class={{ clip: !wraps }}><Phrase {debug} text={summary} namesVariables isInert /></span>
</button>

<style>
  .number {
    flex: none;
    text-align: right;
    white-space: nowrap;
  }
  .wraps {
    padding-block: 3px;
    text-indent: 1em hanging;
    overflow-wrap: anywhere;
  }
</style>
