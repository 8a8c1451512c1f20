<!-- What an opcode means, or how a register stands, beside the token under the mouse. -->
<script lang="ts" module>
  import type { SubjectKey } from '../../replay/subjects.ts';

  export function subjectUnder(target: EventTarget | null): SubjectKey | undefined {
    const holder = target instanceof Element ? target.closest('[data-subject]') : undefined;
    return holder ? Number(holder.getAttribute('data-subject')) : undefined;
  }
</script>

<script lang="ts">
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import Facts from '../../ui/Facts.svelte';
  import type { Box } from '../graph/layout/drawing.ts';
  import { factsOf } from './subject-facts.ts';

  /** The box is that of the token, in the window. */
  const { debug, subject, x, y, width }: { debug: Debugger; subject: SubjectKey } & Box = $props();
  const [WIDTH, TALLEST, TOPMOST] = [380, 210, 200];

  const facts = $derived(debug.frame && factsOf(subject, debug.replay, debug.annotations.values));
  const fitsRight = $derived(x + width + WIDTH < innerWidth);
</script>

{#key `${x} ${y}`}
  {#if facts.length > 0}
    <div
      role="tooltip"
      popover="manual"
      {@attach (tooltip) => tooltip.showPopover()}
      style:max-width="{WIDTH}px"
      style:left={fitsRight ? `${x + width + 8}px` : undefined}
      style:right={fitsRight ? undefined : `${innerWidth - x + 8}px`}
      style:top="{Math.min(Math.max(y, TOPMOST) + 20, innerHeight - TALLEST)}px"
    >
      <strong class="mono">{debug.replay.nameOf(subject)}</strong>
      <Facts {facts} />
    </div>
  {/if}
{/key}

<style>
  div {
    position: fixed;
    inset: auto;
    color: inherit;
    padding: 6px 10px;
    border: 1px solid var(--rule-strong);
    border-radius: var(--radius);
    animation: appear 0s 0.35s backwards;
    background: var(--raised);
    box-shadow: var(--shadow);
    pointer-events: none;
  }
  @keyframes appear {
    from {
      visibility: hidden;
    }
  }
</style>
