<!-- Captures the session's command again with a change, to compare the two. -->
<script lang="ts">
  import { quoteCommand } from '../../../src-core/support/quoting.ts';
  import { useApp } from '../../state/app.svelte.ts';
  import { compareWithRival } from '../../state/build-actions.ts';
  import type { OpenSession } from '../../state/session.svelte.ts';
  import Dialog from '../../ui/Dialog.svelte';

  const { session, onclose }: { session: OpenSession; onclose: () => void } = $props();
  const app = useApp();
  const { kind, command } = $derived(session.data.info.origin);
  const form = $state({ tool: '', arguments: '' });

  function onsubmit(): void {
    const rival = app.host.rerun?.({ ...form });
    onclose();
    void app.attempt(async () =>
      compareWithRival(app, await app.during('Running it again', rival)),
    );
  }
</script>

<Dialog title="Rerun and compare" width={620} action="Run" {onsubmit} {onclose}>
  {#if kind === 'surveyed'}
    <p>Each file of the build is compiled again. The build’s own outputs are left alone.</p>
  {:else}
    <p>This runs again, and its outputs are left alone:</p>
    <pre>{quoteCommand(command?.argv ?? [])}</pre>
  {/if}
  <label class="field">
    <span class="soft">Another tool, such as clang-19</span>
    <input class="mono" placeholder="the same" spellcheck="false" bind:value={form.tool} />
  </label>
  <label class="field">
    <span class="soft">More arguments, such as -Oz</span>
    <input class="mono" placeholder="none" spellcheck="false" bind:value={form.arguments} />
  </label>
</Dialog>

<style>
  pre {
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
