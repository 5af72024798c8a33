import type { ReactNode } from 'react';
import logo from '../../resources/icons/icon.svg';

export const Logo = ({ size }: { size: number }): ReactNode => (
  <img src={logo} alt="" width={size} height={size} draggable={false} />
);
