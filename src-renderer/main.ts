/** Starts the page. */
import '@fontsource-variable/inter/wght.css';
import '@fontsource-variable/jetbrains-mono/wght.css';
import { mount } from 'svelte';
import { required } from '../src-core/support/errors.ts';
import './styles/theme.css';
import './styles/base.css';
import Window from './views/shell/Window.svelte';

mount(Window, { target: required(document.getElementById('app'), 'the root element') });
