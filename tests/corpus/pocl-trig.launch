# OpenCL allows each side 5 ulp for tan.
launch: trig global=80 ulp=10 float4[80]:random(-20,20) float4[80] float:1.5
launch: trig global=80 ulp=10 float4[80]:random(0,1e9) float4[80] float:-3
