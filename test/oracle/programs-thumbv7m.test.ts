import { testRealPrograms } from './support/suite.ts';

testRealPrograms([
  { target: 'thumbv7m', level: 'Oz' },
  { target: 'thumbv7m', level: 'O2' },
  { target: 'thumbv7m', level: 'O0', debug: true },
]);
