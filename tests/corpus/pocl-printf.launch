launch: test_printf changes=none
