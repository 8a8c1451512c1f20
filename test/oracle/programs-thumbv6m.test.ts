import { testRealPrograms } from './support/suite.ts';

testRealPrograms([
  { target: 'thumbv6m', level: 'Oz' },
  { target: 'thumbv6m', level: 'O2' },
  { target: 'thumbv6m', level: 'O0', debug: true },
]);
