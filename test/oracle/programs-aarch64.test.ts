import { testRealPrograms } from './support/suite.ts';

testRealPrograms([
  { target: 'aarch64', level: 'O2' },
  { target: 'aarch64', level: 'O0' },
  { target: 'aarch64', level: 'O2', debug: true },
  { target: 'aarch64', level: 'O0', debug: true },
]);
