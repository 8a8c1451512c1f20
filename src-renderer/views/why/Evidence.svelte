<!-- What an explanation has beyond its first sentence: the candidates that were weighed, and notes. -->
<script lang="ts">
  import type { Explanation } from '../../../src-core/explain/narrator.ts';
  import Candidates from './Candidates.svelte';

  const { explanation }: { explanation: Explanation } = $props();
</script>

{#each explanation.evidence ?? [] as evidence, index (index)}<Candidates {evidence} />{/each}
{#each explanation.notes ?? [] as note, index (index)}<p class="soft">{note}</p>{/each}

<style>
  p {
    overflow-wrap: anywhere;
  }
</style>
