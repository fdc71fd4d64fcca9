// It ships no types.
declare module 'selenium-webdriver*';
