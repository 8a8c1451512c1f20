<!-- The name of an instruction, register or block, which selects it. -->
<script lang="ts">
  import type { SubjectKey } from '../replay/subjects.ts';
  import type { Debugger } from '../state/debugger.svelte.ts';

  const { debug, subject }: { debug: Debugger; subject: SubjectKey } = $props();
  const name = $derived(debug.frame && debug.replay.speller.subject(subject));
</script>

<button
  class="mono clip"
  aria-pressed={debug.selection === subject}
  onclick={() => debug.select(subject)}
>
  {name}
</button>

<style>
  button {
    max-width: 100%;
    padding: 0 5px;
    border: 1px solid var(--rule);
    border-radius: 4px;
    background: var(--panel);
    font-size: 11.5px;
  }
  button:hover,
  button[aria-pressed='true'] {
    border-color: var(--accent);
    background: var(--accent-wash);
  }
</style>
