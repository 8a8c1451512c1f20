<!-- The whole window. It shows what the workbench's mode calls for, and takes keys and drops. -->
<script lang="ts">
  import type { Host } from '../../../src-core/session/host/host.ts';
  import { isOffered, perform } from '../../state/actions.ts';
  import { App, provideApp } from '../../state/app.svelte.ts';
  import { belongsToControl, commandForKey } from '../../state/keys.ts';
  import Dialogs from '../dialogs/Dialogs.svelte';
  import Failure from '../start/Failure.svelte';
  import Loading from '../start/Loading.svelte';
  import Start from '../start/Start.svelte';
  import Toast from './Toast.svelte';
  import Workbench from './Workbench.svelte';

  const { host }: { host: Host } = $props();
  // svelte-ignore state_referenced_locally
  const app = provideApp(new App(host));
  let started = $state(false);
  let dropping = $state(false);
  let byMouse = false;

  void app.attempt(() => app.start()).then(() => (started = true));

  function onkeydown(event: KeyboardEvent): void {
    byMouse = false;
    if (event.defaultPrevented || isInDialog(event)) return;
    if (belongsToControl(event)) {
      if (event.key === 'Escape') void app.focus('timeline');
      return;
    }
    const command = commandForKey(event);
    if (!command || !isOffered(host, command.id)) return;
    event.preventDefault();
    perform(app, command.id);
  }

  /** While a dialog is open, the focus is in it or on nothing. Searching the page is the slow way. */
  function isInDialog({ target }: KeyboardEvent): boolean {
    const isFocused = target instanceof Element && target !== document.body;
    return !!(isFocused ? target.closest('dialog[open]') : document.querySelector('dialog[open]'));
  }

  /** After the mouse has used a control, keys should go on driving the timeline. */
  function handBackKeys(control: string): void {
    const used = document.activeElement;
    if (byMouse && used?.matches(control) && !used.closest('dialog')) {
      document.getElementById('timeline')?.focus();
    }
  }

  function ondragover(event: DragEvent): void {
    dropping = !!host.pathOf && !!event.dataTransfer?.types.includes('Files');
    if (dropping) event.preventDefault();
  }

  function ondrop(event: DragEvent): void {
    const file = event.dataTransfer?.files.item(0);
    dropping = false;
    if (!file || !host.pathOf) return;
    event.preventDefault();
    app.open({ kind: 'file', path: host.pathOf(file) });
  }
</script>

<svelte:window
  onpointerdown={() => (byMouse = true)}
  onclick={() => handBackKeys('button, [role=listbox], [role=group]')}
  onchange={() => handBackKeys('select')}
  {onkeydown}
  {ondragover}
  {ondrop}
  ondragleave={() => (dropping = false)}
/>

{#if app.workbench.matches('loading')}
  <Loading />
{:else if app.workbench.matches('failed')}
  <Failure />
{:else if app.session}
  {#each [app.session] as session (session)}<Workbench {session} />{/each}
{:else if started}
  <Start />
{/if}
<Dialogs />
<Toast />
{#if dropping}<div class="drop">Drop to open</div>{/if}

<style>
  .drop {
    position: fixed;
    inset: 8px;
    z-index: 20;
    display: grid;
    place-items: center;
    border: 2px dashed var(--accent);
    border-radius: 10px;
    background: color-mix(in srgb, var(--accent-wash) 85%, transparent);
    font-size: 18px;
    pointer-events: none;
  }
</style>
