<!-- The line of source that the selection came from, when the input has debug locations. -->
<script lang="ts">
  import { perform } from '../../state/actions.ts';
  import { useApp } from '../../state/app.svelte.ts';
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import { fileName } from '../../ui/format.ts';
  import { instrInFocus, placeOf, sourceOf } from '../text/source-places.ts';

  const { debug }: { debug: Debugger } = $props();
  const app = useApp();
  const instr = $derived(instrInFocus(debug.frame, debug.selection));
</script>

{#if instr?.location}
  {#await sourceOf(debug) then source}
    {const [file, line] = $derived(placeOf(instr, source) ?? [0, 0])}
    {const { path, text } = $derived(source.files[file])}
    {#if line > 0}
      <button class="row" onclick={() => perform(app, 'show.source')}>
        <span class="link">{fileName(path)}:{line}</span>
        <code class="clip">
          {text
            ?.split('\n', line)
            .at(line - 1)
            ?.trim()}
        </code>
      </button>
    {/if}
  {:catch}
    <!-- The Source view says why. -->
  {/await}
{/if}

<style>
  button {
    flex: none;
    padding: 0 10px 4px;
    white-space: nowrap;
  }
  code {
    font-size: 11.5px;
  }
</style>
