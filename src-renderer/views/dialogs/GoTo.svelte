<!-- Asks for the number of a step. -->
<script lang="ts">
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import Dialog from '../../ui/Dialog.svelte';
  import { grouped } from '../../ui/format.ts';

  const { debug, onclose }: { debug: Debugger; onclose: () => void } = $props();
  let step: number | undefined = $state();

  function onsubmit(): void {
    debug.jump(step);
    onclose();
  }
</script>

<Dialog title="Go to step" width={300} action="Go" {onsubmit} {onclose}>
  <label class="field">
    <span class="soft">From 0 to {grouped(debug.replay.lastStep)}</span>
    <input type="number" min="0" max={debug.replay.lastStep} required bind:value={step} />
  </label>
</Dialog>
