project('app', 'c')
executable('app', 'runtime.c', dependencies: dependency('cuda', modules: ['cudart']))
