<!-- One side of a line in a comparison of two sessions. -->
<script lang="ts">
  /** `sign` is false where the two sides agree. */
  const { text, sign }: { text: string | undefined; sign: '−' | '+' | false } = $props();
  const shown = $derived(text !== undefined && sign);
  const line = $derived(`${shown || ' '}${text ?? ''}`);
</script>

<pre class={['clip', { bad: shown === '−', good: shown === '+' }]} title={text}>{line}</pre>

<style>
  pre {
    background: var(--wash);
    white-space: pre;
  }
</style>
