launch: kern_gradient2D global=32,16 float[420]:random gradient=float2[420] int:30 int:14
launch: kern_divergence2D global=32,16 gradient float[420] int:30 int:14
