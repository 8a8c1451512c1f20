<!-- Progress while something is compiled, imported or opened. -->
<script lang="ts">
  import { useApp } from '../../state/app.svelte.ts';
  import Logo from './Logo.svelte';

  const app = useApp();
  const { progress } = $derived(app.workbench.context);
</script>

<svelte:window onkeydown={({ key }) => key === 'Escape' && app.send({ type: 'cancel' })} />

<main>
  <Logo />
  <h1>{progress?.label ?? 'Opening'}</h1>
  {#if progress?.fraction === undefined}
    <progress aria-label="Progress"></progress>
  {:else}
    <progress aria-label="Progress" value={progress.fraction}></progress>
  {/if}
  <button class="button" onclick={() => app.send({ type: 'cancel' })}>Cancel</button>
</main>

<style>
  main {
    display: grid;
    place-content: center;
    justify-items: center;
    gap: 12px;
    height: 100%;
  }
  h1 {
    font-size: 14px;
    font-weight: 500;
  }
  progress {
    width: 320px;
    accent-color: var(--accent);
  }
</style>
